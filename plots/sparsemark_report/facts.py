"""A result's context in words."""

from collections.abc import Iterator
from typing import Any

from .model import FORMS
from .text import bytes_text, counted, duration_text, three_digits


def describe(context: dict[str, Any], threads: int) -> tuple[tuple[str, str], ...]:
    """Pairs of a heading and a line about the machine, the build and the settings."""
    facts = [*machine_facts(context), *rank_facts(context), *thread_facts(context, threads), *build_facts(context)]
    return tuple((heading, line) for heading, line in facts if line)


def machine_facts(context: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if gpu := context["gpu"]:
        memory = f"{bytes_text(gpu['memory_bytes'])} memory, {bytes_text(gpu['cache_bytes'])} cache"
        yield "GPU", f"{gpu['name']}; {gpu['multiprocessors']} multiprocessors, {memory}, driver {gpu['driver']}"
    yield "CPU", "{cpu}; sockets {sockets}, cores {cores}, hardware threads {num_cpus}".format_map(context)
    yield "CPU caches", ", ".join(f"L{cache['level']} {bytes_text(cache['size'])}" for cache in context["caches"])
    nodes = context["numa_nodes"]
    yield "NUMA nodes", "; ".join(f"CPUs {node['cpus']} with {bytes_text(node['memory_bytes'])}" for node in nodes)
    yield "System", "governor {governor}; huge pages {huge_pages}".format_map(context)


def rank_facts(context: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if placement := context.get("placement"):
        where = f"{counted(len(placement['ranks']), 'rank')} on {counted(placement['nodes'], 'node')}"
        where += f" and {counted(placement['devices'], 'GPU')}" if context["gpu"] else ""
        where += f"; ranks share {'a GPU' if context['gpu'] else 'cores'}" if placement["shared_devices"] else ""
        yield "Ranks", f"{where}; {placement['mpi']}, {placement['buffers']} buffers"


def thread_facts(context: dict[str, Any], threads: int) -> Iterator[tuple[str, str]]:
    for worker in context["workers"]:
        if worker["host_threads"] == threads:
            binding = "OMP_PROC_BIND={omp_proc_bind} OMP_PLACES={omp_places}".format_map(worker)
            yield "Threads", f"{threads} on CPUs {'; '.join(worker['affinity'])} ({binding})"
    for ceilings in context["ceilings"]:
        if ceilings["host_threads"] == threads:
            yield "Ceilings", ", ".join(ceiling_parts(ceilings, has_gpu=bool(context["gpu"])))


def ceiling_parts(ceilings: dict[str, Any], has_gpu: bool) -> Iterator[str]:
    for roof in ceilings["roofs"]:
        yield f"{roof['level']} {three_digits(roof['bytes_per_second'] / 1e9)} GB/s"
    if "flops_per_second" in ceilings:
        yield f"{three_digits(ceilings['flops_per_second'] / 1e9)} GFLOP/s"
    if "host_bytes_per_second" in ceilings:
        yield f"host memory {three_digits(ceilings['host_bytes_per_second'] / 1e9)} GB/s"
    link = "" if has_gpu else " (a copy between host buffers)"
    for way, rates in ceilings.get("link_bytes_per_second", {}).items():
        for buffer, rate in rates.items():
            yield f"{buffer} {way} {three_digits(rate / 1e9)} GB/s{link}"
    for kind, seconds in ceilings.get("launch_seconds", {}).items():
        yield f"{kind} launch {duration_text(seconds)}"


def build_facts(context: dict[str, Any]) -> Iterator[tuple[str, str]]:
    own = context.get("sparsemark_commit")
    build = "sparsemark {sparsemark_version} at {built}; {backend}, Kokkos {kokkos}"
    yield "Label", context.get("label", "")
    yield "Commit", context["commit"] if own else ""
    yield "Build", build.format_map(context | {"built": own or context["commit"]})
    yield "Compiler", "{compiler}, {build_type}: {flags}".format_map(context)
    yield "Peers", "; ".join(f"{name} {version}" for name, version in context["peers"].items())
    settings = "profile {profile}, {cache} cache, repetitions {repetitions}, processes {processes}"
    settings += ", bind {bind}" if context["settings"].get("bind") else ""
    settings += "".join(f", {name} {{{name}}}" for name in FORMS if name in context["settings"])
    yield "Settings", settings.format_map(context["settings"])
    yield "Started", f"{context['date']}, load {', '.join(f'{load:.2f}' for load in context['load_avg'])}"
    yield "Warnings", "; ".join(context.get("warnings", ()))
