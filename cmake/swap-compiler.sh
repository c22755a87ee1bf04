#!/usr/bin/env bash
# A CMake launcher that puts another compiler in the place of the project's.
# usage: swap-compiler.sh COMMAND... -- COMPILER ARGUMENT...      runs COMMAND... ARGUMENT...
command=()
while [[ $1 != -- ]]; do
  [[ -z $1 ]] || command+=("$1")
  shift
done
exec "${command[@]}" "${@:3}"
