# Reads cuobjdump's resource report and disassembly for one architecture, for check-kernels.

function fail(name, why) {
  print architecture ": " name ": " why
  failed = 1
}

function forget_loads() {
  split("", awaited)
  under_way = 0
}

/^ *Function / || /Function : / {
  match($0, /[a-z_]+_kernel(<.*>)?\(/)
  kernel = substr($0, RSTART, RLENGTH - 1)
  forget_loads()
}

# Spills go to the stack.
/ REG:/ {
  split($0, field, /[ :]+/)
  for (k in field) usage[field[k]] = field[k + 1]
  if (usage["STACK"] != 0 || usage["LOCAL"] != 0) fail(kernel, "uses local memory:" $0)
  if (usage["REG"] > registers) registers = usage["REG"]
  most[kernel] += 0
}

/^ +\/\*[0-9a-f]+\*\/ / {
  sub(/;.*/, "")
  count = split($0, word, /[^A-Za-z0-9_]+/)
  if (/LDG\.E\.128/) {
    match($0, / R[0-9]+,/)
    first = substr($0, RSTART + 2, RLENGTH - 3)
    for (k = 0; k < 4; k++) awaited["R" (first + k)] = 1
    if (++under_way > most[kernel]) most[kernel] = under_way
  } else {
    for (k = 1; k <= count; k++) if (word[k] in awaited) forget_loads()
  }
}

END {
  for (kernel in most) {
    kernels++
    # N_VConst loads nothing, and a scatter's accesses follow its indices.
    if (kernel ~ /^map_kernel<\(GnMapOp\)0>|^scatter_/) continue
    if (most[kernel] < 4) fail(kernel, "has only " most[kernel] " wide loads under way")
  }
  if (kernels == 0) fail("the library", "has no code for this architecture")
  if (failed) exit 1
  print architecture ": " kernels " kernels, no local memory, at most " registers " registers"
}
