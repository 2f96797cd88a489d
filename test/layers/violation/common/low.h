// Breaks the rule on purpose, to show that check_layers.sh notices. Nothing compiles this file.
#include "runtime/high.h"
