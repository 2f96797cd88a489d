#include "support/distributed.h"

#include "support/vectors.h"

const Partition partitions[] = {{4, {0, 1, 101, 101, N}},
                                {1, {0, N}},
                                {2, {0, 75, N}},
                                {3, {0, 0, 149, N}},
                                {4, {0, 37, 75, 112, N}}};

int collectives;

int MPI_Iallreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Request* request) {
  collectives++;
  return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  collectives++;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

bool distribute(Distributed* s, const Partition* partition, GnomonSums sums, bool deferred) {
  MPI_Comm communicator = MPI_COMM_NULL;
  s->rank = start_mpi();
  s->whole = new_host_pool(VECTORS, N);
  fill_at_random(s->whole, ORDINARY);
  CHECK_OK(MPI_Comm_split(MPI_COMM_WORLD, s->rank < partition->ranks ? 0 : MPI_UNDEFINED, 0,
                          &communicator));
  if (communicator == MPI_COMM_NULL) {
    free_pool(s->whole);
    return false;
  }
  s->first = partition->cut[s->rank];
  s->length = partition->cut[s->rank + 1] - s->first;
  s->local = N_VNew_Cuda((sunindextype)s->length, sunctx);
  // Small blocks are quick to emulate.
  set_policy(s->local, &(Policy){.stream_block = 32, .reduce_block = 32}, NULL);
  CHECK_OK(Gnomon_SetSums(s->local, sums));
  CHECK_OK(Gnomon_SetDeferred(s->local, deferred));
  s->root = Gnomon_NewMPIVector(communicator, s->local, sunctx);
  CHECK(s->root);
  CHECK_EQ(MPI_Comm_free(&communicator), MPI_SUCCESS);
  for (size_t k = 0; k < VECTORS; k++) {
    s->v[k] = N_VClone(s->root);
    CHECK_OK(Gnomon_SetSums(s->whole->vectors[k], sums));
    CHECK_OK(N_VBufUnpack(s->v[k], N_VGetArrayPointer(s->whole->vectors[k]) + s->first));
  }
  return true;
}

void destroy_distributed(Distributed* s) {
  N_VDestroy(s->root);
  for (size_t k = 0; k < VECTORS; k++) N_VDestroy(s->v[k]);
  DESTROY(s->local);
  free_pool(s->whole);
}

void check_local(const Distributed* s, N_Vector v, const Real* whole) {
  Real values[N];
  CHECK_OK(N_VBufPack(v, values));
  for (size_t i = 0; i < s->length; i++) CHECK_BITS(values[i], whole[s->first + i]);
}

void start_local_decay(N_Vector y, N_Vector minus_k, size_t first) {
  Real rates[N];
  for (size_t i = 0; i < N; i++) rates[i] = -3 * (Real)i / N;
  CHECK_OK(N_VBufUnpack(minus_k, rates + first));
  N_VConst(1, y);
}

Separate new_separate(MPI_Comm communicator, sunindextype length, Real value) {
  Separate s = {new_ramp(length, value, 0), NULL};
  s.v = Gnomon_NewMPIVector(communicator, s.local, sunctx);
  CHECK(s.v);
  return s;
}

void free_separate(Separate s) {
  N_VDestroy(s.v);
  DESTROY(s.local);
}
