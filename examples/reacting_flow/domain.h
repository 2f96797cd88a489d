// A rank's share of the flame, and the right-hand sides. These are the program's own physics and
// communication, and are the same whichever solver calls them.
#pragma once

#include <gnomon/mpi_vector.h>

#include "flame.h"

typedef struct {
  Strip strip;        // its sizes alone
  int before, after;  // the neighbouring ranks, or MPI_PROC_NULL
  N_Vector halo;
  sunrealtype* row;  // on the host, on its way to a neighbour
} Domain;

// Gives each rank of MPI_COMM_WORLD a strip of the grid.
Domain new_domain(size_t side, SUNContext sunctx);
void free_domain(const Domain* domain);

size_t length_of(const Strip* strip);

// Fuel everywhere, but for a burnt disc beside the centre of the vortex.
void ignite(const Strip* strip, sunrealtype* y);

// The user data is the Domain, and the vectors are MPI vectors.
int chemistry(sunrealtype t, N_Vector y, N_Vector rates, void* domain);
int flow(sunrealtype t, N_Vector y, N_Vector rates, void* domain);
int chemistry_and_flow(sunrealtype t, N_Vector y, N_Vector rates, void* domain);

// Gives every rank the whole grid.
void gather(const Domain* domain, N_Vector y, sunrealtype* whole);
