#include "data.h"

#include "problem.h"

// Either sign, with a magnitude from 0.5 to 1.5.
static Real random_value(size_t seed, size_t i) {
  const int32_t bits = random_integer((uint32_t)(i + seed * 150000001));
  return (SUN_RCONST(0.5) + (Real)bits / (1 << 24)) * (bits % 2 == 0 ? 1 : -1);
}

static N_Vector new_random(const Data* data, size_t seed) {
  N_Vector v = N_VClone_Cuda(data->root);
  if (!v) die("cannot make a vector of length %zu", data->length);
  // On the CPU, asking for the host array would make the vector shared.
  Real* values = on_gpu ? N_VGetHostArrayPointer_Cuda(v) : array_of(v);
#pragma omp parallel for schedule(static)
  for (size_t i = 0; i < data->length; i++) values[i] = random_value(seed, data->first + i);
  N_VCopyToDevice_Cuda(v);
  return v;
}

static size_t lacking(size_t wanted, size_t held) { return wanted > held ? wanted - held : 0; }

const char* grow_data(Data* data, size_t inputs, size_t outputs) {
  const size_t more = lacking(inputs, data->inputs) + lacking(outputs, data->outputs);
  const char* lack = lack_of_room((double)(more * data->length * sizeof(Real)), true);
  if (lack) return lack;
  if (!data->root) {
    data->root = N_VNewEmpty_Cuda(sunctx);
    if (!data->root) die("cannot make a vector");
    ((N_VectorContent_Cuda)data->root->content)->length = (sunindextype)data->length;
  }
  for (; data->inputs < inputs; data->inputs++)
    data->operands.x[data->inputs] = new_random(data, data->inputs);
  for (; data->outputs < outputs; data->outputs++)
    data->operands.z[data->outputs] = new_random(data, MAX_INPUTS + data->outputs);
  return NULL;
}

void free_data(Data* data) {
  free_operands(&data->operands);
  N_VDestroy_Cuda(data->root);
  *data = (Data){.length = data->length, .first = data->first};
}

static N_Vector wrap(N_Vector v, const Library* library) {
  Real* host = on_gpu ? N_VGetHostArrayPointer_Cuda(v) : array_of(v);
  N_Vector wrapped = library->wrap(N_VGetLength(v), host, array_of(v), sunctx);
  if (!wrapped) die("cannot wrap an array");
  return wrapped;
}

Operands wrap_data(const Data* data, const Case* c, const Library* library) {
  Operands wrapped = {0};
  for (size_t k = 0; k < c->inputs; k++) wrapped.x[k] = wrap(data->operands.x[k], library);
  for (size_t k = 0; k < c->outputs; k++) wrapped.z[k] = wrap(data->operands.z[k], library);
  return wrapped;
}

void free_operands(Operands* operands) {
  for (size_t k = 0; k < MAX_INPUTS && operands->x[k]; k++) N_VDestroy(operands->x[k]);
  for (size_t k = 0; k < MAX_OUTPUTS && operands->z[k]; k++) N_VDestroy(operands->z[k]);
}
