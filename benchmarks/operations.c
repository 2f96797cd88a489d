// Times each operation on every contender and peer, after checking its result against that of
// SUNDIALS's serial vector.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "data.h"
#include "peers.h"
#include "table.h"

typedef struct {
  const Case* c;
  const Data* data;
  const Contender* contender;  // or else
  const Peer* peer;
  Operands operands;
} Entry;

// The outputs at the probes, then the results.
typedef struct {
  size_t count;
  Real values[MAX_OUTPUTS * PROBES + MAX_RESULTS];
} Outcome;

static double sample(void* state, size_t repeats) {
  Entry* entry = state;
  const Contender* contender = entry->contender;
  const Operands* own = &entry->data->operands;
  const Arrays arrays = {entry->data->length, array_of(own->x[0]), array_of(own->x[1]),
                         array_of(own->z[0]), entry->operands.results};
  for (size_t k = 0; contender && k < entry->c->inputs; k++)
    apply_settings(contender, entry->operands.x[k]);
  for (size_t k = 0; contender && k < entry->c->outputs; k++)
    apply_settings(contender, entry->operands.z[k]);
  // Or the repeats would fuse with each other.
  const bool flushes = contender && contender->deferred;

  finish();
  const double start = now();
  for (size_t r = 0; r < repeats; r++) {
    if (contender)
      entry->c->run(&entry->operands);
    else if (!entry->peer->run(&arrays))
      return (double)NAN;
    if (flushes) MUST(Gnomon_Flush(own->z[0]));
  }
  finish();
  return now() - start;
}

// What the outputs hold beforehand, and so what a contender that skips an element leaves. Some
// cases read them too.
static void reset_outputs(const Case* c, const Operands* operands) {
  for (size_t k = 0; k < c->outputs; k++) N_VConst(7, operands->z[k]);
}

static Outcome outcome_of_serial(const Case* c, const Data* data) {
  Operands operands = wrap_data(data, c, &serial);
  reset_outputs(c, &operands);
  c->run(&operands);
  Outcome outcome = {0};
  for (size_t k = 0; k < c->outputs * PROBES; k++)
    outcome.values[outcome.count++] =
        N_VGetArrayPointer(operands.z[k / PROBES])[probe_index(k % PROBES, data->length)];
  for (size_t j = 0; j < c->results; j++) outcome.values[outcome.count++] = operands.results[j];
  free_operands(&operands);
  return outcome;
}

// Returns NULL if the result is right.
static const char* fault_of(Entry* entry, const char* name, const Outcome* expected) {
  const size_t length = entry->data->length;
  const size_t probes = entry->c->outputs * PROBES;
  const N_Vector* z = entry->data->operands.z;
  reset_outputs(entry->c, &entry->data->operands);
  for (size_t j = 0; j < MAX_RESULTS; j++) entry->operands.results[j] = (Real)NAN;
  if (isnan(sample(entry, 1))) return "failed";

  for (size_t k = 0; k < expected->count; k++) {
    const double value = k < probes ? peek(array_of(z[k / PROBES]), probe_index(k % PROBES, length))
                                    : entry->operands.results[k - probes];
    const double wanted = expected->values[k];
    if (is_close(value, wanted, k < probes ? 1 : length)) continue;
    (void)fprintf(stderr, "%s is wrong in %s at length %zu: %.17g, not %.17g\n", name,
                  entry->c->name, length, value, wanted);
    return "wrong";
  }
  return NULL;
}

typedef struct {
  Options options;
  Contenders contenders;
  const Peer* peers;
  size_t peer_count;
} Field;

static size_t list_entries(const Field* field, const Case* c, const Data* data, Entry* entries) {
  size_t count = 0;
  for (size_t k = 0; k < field->contenders.count; k++) {
    const Contender* contender = &field->contenders.each[k];
    if (!(contender->differs_in & (ANY | c->exercises))) continue;
    const Library* library = contender->maker;
    entries[count++] = (Entry){c, data, contender, NULL,
                               library == &gnomon ? data->operands : wrap_data(data, c, library)};
  }
  for (const Peer* peer = field->peers; peer < field->peers + field->peer_count; peer++) {
    if (peer->case_name && strcmp(peer->case_name, c->name) != 0) continue;
    if (count == MAX_TRIALS) die("too many contenders");
    if (wants_contender(&field->options, peer->name))
      entries[count++] = (Entry){.c = c, .data = data, .peer = peer};
  }
  return count;
}

static size_t at_least(size_t count, size_t least) { return count < least ? least : count; }

static void time_row(const Field* field, const Case* c, Data* data) {
  // The peers need two inputs and an output.
  const size_t inputs = at_least(c->inputs, 2);
  const size_t outputs = at_least(c->outputs, 1);
  if (grow_data(data, inputs, outputs) != NULL) free_data(data);  // earlier cases' vectors
  const char* lack = grow_data(data, inputs, outputs);
  if (lack) {
    skip_row(data->length, lack);
    return;
  }

  const double bytes = (double)(data->length * sizeof(Real));
  const Outcome expected = outcome_of_serial(c, data);
  static Entry entries[MAX_TRIALS];
  Trial trials[MAX_TRIALS];
  const size_t count = list_entries(field, c, data, entries);
  for (size_t t = 0; t < count; t++) {
    const Peer* peer = entries[t].peer;
    const bool is_limit = peer && !peer->case_name;
    trials[t] = (Trial){.contender = peer ? peer->name : entries[t].contender->name,
                        .bytes = bytes * (double)(is_limit ? peer->passes : c->passes),
                        .sample = sample,
                        .state = &entries[t]};
    if (!is_limit) trials[t].fault = fault_of(&entries[t], trials[t].contender, &expected);
    // A peer's fault must not cost the rest of the run.
    if (trials[t].fault && !peer && entries[t].contender->maker == &gnomon)
      die("Gnomon's result is wrong");
  }
  race(trials, count, field->options.pace);
  MUST(Gnomon_GetFailure(data->root));
  add_row(data->length, bytes * (double)(c->inputs + c->outputs), trials, count);
  for (size_t t = 0; t < count; t++)
    if (entries[t].contender && entries[t].contender->maker != &gnomon)
      free_operands(&entries[t].operands);
}

int main(int argc, char** argv) {
  static Field field;
  field.options = read_options(argc, argv, "1e3,1e4,1e5,1e6,1e7,1e8");
  const Options* options = &field.options;
  open_machine();
  list_contenders(options, &field.contenders);
  open_tables(options->csv);
  field.peers = list_peers(options, &field.peer_count);

  Data data[MAX_LENGTHS] = {0};
  for (size_t n = 0; n < options->length_count; n++) data[n].length = options->lengths[n];
  for (const Case* c = cases; c < cases + case_count; c++) {
    if (!wants_case(options, c->name)) continue;
    begin_table(c->name, c->meaning);
    for (size_t n = 0; n < options->length_count; n++)
      if (!(c->exercises & SEQUENCE) || data[n].length <= LONGEST_SEQUENCE)
        time_row(&field, c, &data[n]);
  }
  for (size_t n = 0; n < options->length_count; n++) free_data(&data[n]);
  close_tables();
  close_machine();
  return EXIT_SUCCESS;
}
