"""The figures that show every suite, and the drawing code that suites share."""
