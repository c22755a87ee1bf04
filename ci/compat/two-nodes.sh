#!/usr/bin/env bash
# Runs distributed SpMV, CG and a solve across two nodes that are network namespaces of this machine, over TCP. Each has
# its own host name, working folder, /tmp and /dev/shm. compat.sh starts it as root, in namespaces that end with it.
# usage: two-nodes.sh SPARSEMARK
set -euo pipefail
source "$(dirname "$0")/../common.sh"

program=$1
[[ -z $(ip -o address) ]] || die "start this through: ci/compat.sh nodes"
mount -t tmpfs none /run
nodes=/run/nodes
mkdir -p $nodes/{here,{first,second}/{work,tmp}}

ip link add first type veth peer name second
address=1
for node in first second; do
  ip netns add $node
  ip link set $node netns $node
  ip -n $node address add "192.0.2.$((address++))/24" dev $node
  ip -n $node link set $node up
  ip -n $node link set lo up
done
printf '127.0.0.1 localhost\n192.0.2.1 first\n192.0.2.2 second\n' >$nodes/hosts

# It stands in for ssh. Both working folders have one path, as on a cluster without a shared file system.
cat >$nodes/enter <<END
#!/bin/sh
node=\$1
shift
exec ip netns exec "\$node" unshare --uts --ipc --mount sh -ec "hostname \$node
  mount --bind $nodes/hosts /etc/hosts; mount -t tmpfs none /dev/shm; mount --bind $nodes/\$node/work $nodes/here
  export TMPDIR=$nodes/\$node/tmp; cd $nodes/here; \$*"
END
chmod +x $nodes/enter

launch() {
  timeout 300 $nodes/enter first mpirun --allow-run-as-root --mca plm_rsh_agent $nodes/enter --mca pml ob1 \
    --mca btl tcp,self --mca mpi_yield_when_idle 1 --bind-to none -x OMP_NUM_THREADS=1 --host first:2,second:1 -n 3 \
    "$(printf '%q ' "$program" "$@")"
}

for node in first second; do "$program" convert fem:nodes=2000,shift=0.01 $nodes/$node/work/a.mtx; done
launch run distributed --matrix stencil:points=7,n=30,shift=0.01 --matrix a.mtx --ranks all --scaling strong \
  --repetitions 1 --no-ceilings --out result.json
launch solve a.mtx --solution x.mtx --json >$nodes/solve.json
[[ $(ls -A $nodes/second/work) == a.mtx ]] || die "the second node wrote files"

python3 - $nodes <<'END'
import json, sys

folder = sys.argv[1]
result = json.load(open(f"{folder}/first/work/result.json"))
solve = json.load(open(f"{folder}/solve.json"))
for placement in result["context"]["placement"], solve["placement"]:
    assert [rank["node"] for rank in placement["ranks"]] == [0, 0, 1], placement
rows = result["benchmarks"]
assert all(row["verified"] for row in rows)
ours = {(row["kernel"], row["matrix"]) for row in rows if row["variant"] == "tuned"}
assert len({kernel for kernel, _ in ours} & {"spmv", "cg"}) == 2 and len({matrix for _, matrix in ours}) == 2, ours
assert solve["converged"] and solve["error"] < 1e-4, solve
print(f"{len(rows)} rows and a solve were verified on two nodes")
END
