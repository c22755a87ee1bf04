def test_every_suite_is_checked_and_each_faulty_variant_is_named(sparsemark, backend):
    spared = {"FAULTY_SPARES_THE_RUN": "1"}
    lines = sparsemark("selftest", status=1, program="sparsemark_faulty", env=spared).stdout.splitlines()
    verdicts = {line[:24].strip(): line[24:].split()[0] for line in lines if not line.startswith(" ")}
    suites = {line.split()[0] for line in sparsemark("list", "suites").stdout.splitlines()}
    assert suites <= set(verdicts)
    assert verdicts.pop("schedule") == ("unused" if backend in ("cuda", "hip") else "ok")
    failed = {label.split(",")[0] for label, verdict in verdicts.items() if verdict != "ok"}
    assert failed == {"spmv", "cg", "solve", "dense"}
    blamed = {part for line in lines if line.startswith(" ") for part in line.split()[0].split("/")}
    assert {"slightly-off", "ignores-beta", "does-nothing", "throws", "stops-early", "drops-a-term"} <= blamed
    assert not blamed & {*sparsemark.variants("spmv"), *sparsemark.variants("cg")}
