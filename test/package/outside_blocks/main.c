// Solves 2 x = 6 in each of three cells.
#include <gnomon/block_jacobian.h>
#include <nvector/nvector_cuda.h>
#include <sunlinsol/sunlinsol_magmadense.h>
#include <sunmatrix/sunmatrix_magmadense.h>

#if !defined(SUNDIALS_SUNMATRIX_MAGMADENSE) || !defined(SUNDIALS_SUNLINSOL_MAGMADENSE) || \
    !defined(SUNDIALS_MAGMA_BACKENDS_CUDA)
#error "the targets and headers define the macros that clients test"
#endif
#ifndef SUN_COMM_NULL  // before SUNDIALS 7
#define SUN_COMM_NULL NULL
#endif

int main(void) {
  SUNContext sunctx = NULL;
  if (SUNContext_Create(SUN_COMM_NULL, &sunctx) != 0) return 1;
  SUNMemoryHelper helper = SUNMemoryHelper_Cuda(sunctx);
  N_Vector x = N_VNew_Cuda(3, sunctx);
  SUNMatrix A = SUNMatrix_MagmaDenseBlock(3, 1, 1, SUNMEMTYPE_DEVICE, helper, NULL, sunctx);
  SUNLinearSolver solver = SUNLinSol_MagmaDense(x, A, sunctx);
  if (!solver) return 1;

  sunrealtype values[] = {2, 2, 2};
  N_VConst(6, x);
  const int wrong = SUNMatrix_MagmaDense_CopyToDevice(A, values) != 0 ||
                    SUNLinSolSetup(solver, A) != 0 || SUNLinSolSolve(solver, A, x, x, 0) != 0 ||
                    N_VL1Norm(x) != 9;
  SUNLinSolFree(solver);
  SUNMatDestroy(A);
  N_VDestroy(x);
  SUNMemoryHelper_Destroy(helper);
  SUNContext_Free(&sunctx);
  return wrong;
}
