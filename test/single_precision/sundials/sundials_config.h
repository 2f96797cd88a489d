// No package has SUNDIALS in single precision. Ahead of the real header on the include path, this
// one makes the library and its tests build in single precision all the same.
#pragma once
#pragma GCC system_header

#include_next <sundials/sundials_config.h>

#undef SUNDIALS_DOUBLE_PRECISION
#define SUNDIALS_SINGLE_PRECISION 1

// Gnomon would refuse this header, since the installed SUNDIALS has another precision.
#define GNOMON_SUNDIALS_CHECK_H

// The installed SUNDIALS still works in doubles, so calls that carry a value must go around it.
#define N_VLinearSum N_VLinearSum_Cuda
#define N_VConst N_VConst_Cuda
#define N_VScale N_VScale_Cuda
#define N_VAddConst N_VAddConst_Cuda
#define N_VCompare N_VCompare_Cuda
#define N_VDotProd N_VDotProd_Cuda
#define N_VMaxNorm N_VMaxNorm_Cuda
#define N_VWrmsNorm N_VWrmsNorm_Cuda
#define N_VWrmsNormMask N_VWrmsNormMask_Cuda
#define N_VMin N_VMin_Cuda
#define N_VWL2Norm N_VWL2Norm_Cuda
#define N_VL1Norm N_VL1Norm_Cuda
#define N_VMinQuotient N_VMinQuotient_Cuda
#define N_VWSqrSumLocal N_VWSqrSumLocal_Cuda
#define N_VWSqrSumMaskLocal N_VWSqrSumMaskLocal_Cuda
#define N_VLinearCombination N_VLinearCombination_Cuda
#define N_VScaleAddMulti N_VScaleAddMulti_Cuda
#define N_VDotProdMulti N_VDotProdMulti_Cuda
#define N_VLinearSumVectorArray N_VLinearSumVectorArray_Cuda
#define N_VScaleVectorArray N_VScaleVectorArray_Cuda
#define N_VConstVectorArray N_VConstVectorArray_Cuda
#define N_VWrmsNormVectorArray N_VWrmsNormVectorArray_Cuda
#define N_VWrmsNormMaskVectorArray N_VWrmsNormMaskVectorArray_Cuda
#define N_VScaleAddMultiVectorArray N_VScaleAddMultiVectorArray_Cuda
#define N_VLinearCombinationVectorArray N_VLinearCombinationVectorArray_Cuda
