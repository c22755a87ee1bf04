class InputError(Exception):
    """A fault in what the user gave. Its message names the file and the cause, and the exit status is 2."""
