// A choice of solver that must compile and link, even in a run that does not take it.
#include <sunlinsol/sunlinsol_cusolversp_batchqr.h>
#include <sunmatrix/sunmatrix_cusparse.h>

#ifndef GNOMON_SUNMATRIX_CUSPARSE_H
#error "this is SUNDIALS's own header"
#endif

SUNLinearSolver new_solver(N_Vector y, cusparseHandle_t sparse, cusolverSpHandle_t solver);
SUNLinearSolver new_solver(N_Vector y, cusparseHandle_t sparse, cusolverSpHandle_t solver) {
  SUNMatrix A = SUNMatrix_cuSparse_NewBlockCSR(1, 1, 1, 1, sparse, y->sunctx);
  return SUNLinSol_cuSolverSp_batchQR(y, A, solver, y->sunctx);
}
