# Reads cuobjdump's resource report and disassembly for one architecture, for check-kernels.

function fail(name, why) {
  print "sm_" architecture ": " name ": " why
  failed = 1
}

/^ *Function / || /Function : / {
  match($0, /[a-z_]+_kernel(<.*>)?\(/)
  kernel = substr($0, RSTART, RLENGTH - 1)
}

/ REG:/ {
  fields = split($0, field, /[ :]+/)
  for (k = 1; k < fields; k++) usage[field[k]] = field[k + 1]
  if (usage["STACK"] != 0 || usage["LOCAL"] != 0) fail(kernel, "uses local memory:" $0)
  if (usage["REG"] > registers) registers = usage["REG"]
  seen[kernel] = 1
}

/ LDG\.[A-Z.]*128/ { has_wide_loads[kernel] = 1 }
/ LDGSTS\.[A-Z.]*128/ { has_wide_copies[kernel] = 1 }

END {
  for (kernel in seen) {
    kernels++
    # N_VConst loads nothing, a scatter's accesses follow its indices, and blocks have any alignment.
    if (kernel ~ /^map_kernel<\(GnMapOp\)0>|^(scatter|matrix|difference|interaction|lu)_/) continue
    if (kernel ~ /^program_/ && architecture >= 80) {
      if (!(kernel in has_wide_copies)) fail(kernel, "has no asynchronous 128-bit copy")
    } else if (!(kernel in has_wide_loads)) {
      fail(kernel, "has no 128-bit load")
    }
  }
  if (kernels == 0) fail("the library", "has no code for this architecture")
  if (failed) exit 1
  print "sm_" architecture ": " kernels " kernels, no local memory, at most " registers " registers"
}
