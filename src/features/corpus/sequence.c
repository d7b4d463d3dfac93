#include "features/corpus/sequence.h"

#include "base/file.h"
#include "base/pattern.h"

/* A result comes soon after its call, so the search for the call goes back no further. */
#define CALLS_IN_FLIGHT 256
#define UNNAMED "unknown"
#define step_at(steps, i) (&g_array_index(steps, struct startup_step, i))

/* What an agent has done since its user last spoke. */
struct turn {
	GArray *steps;
	const struct capability *capability;
	struct setting last_call;
	bool measured;        /* some call is in the window */
	guint first_measured; /* and this is its first step */
};

struct tracker {
	gint64 window;
	char *const *roots;
	struct turn turns[2]; /* the main agent's and a subagent's: some stores mix them */
	struct sequence_tally tally;
};

static int compare_names(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
	return strcmp(a, b);
}

static GTree *counter_new(void)
{
	return g_tree_new_full(compare_names, NULL, g_free, NULL);
}

static void count(GTree *counter, const char *name)
{
	gsize before = GPOINTER_TO_SIZE(g_tree_lookup(counter, name));

	g_tree_insert(counter, g_strdup(name), GSIZE_TO_POINTER(before + 1));
}

struct tracker *tracker_new(gint64 window, char *const *roots)
{
	struct tracker *tracker = g_new(struct tracker, 1);

	*tracker = (struct tracker){ .window = window,
				     .roots = roots,
				     .tally = { .commands = counter_new(),
						.prose = counter_new(),
						.capabilities = counter_new(),
						.redundant_capabilities = counter_new(),
						.redundant_sessions = counter_new() } };
	for (size_t i = 0; i < G_N_ELEMENTS(tracker->turns); i++)
		tracker->turns[i].steps = g_array_new(false, false, sizeof(struct startup_step));
	return tracker;
}

void tracker_free(struct tracker *tracker)
{
	const struct sequence_tally *tally = &tracker->tally;
	GTree *counters[] = { tally->commands, tally->prose, tally->capabilities,
			      tally->redundant_capabilities, tally->redundant_sessions };

	for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
		g_tree_unref(counters[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(tracker->turns); i++)
		g_array_unref(tracker->turns[i].steps);
	g_free(tracker);
}

static void count_access(struct access_tally *tally, unsigned labels, size_t bytes_each)
{
	for (unsigned label = 0; label < LABEL_COUNT; label++)
		if (labels & 1u << label) {
			tally->counts[label]++;
			tally->bytes[label] += bytes_each;
		}
}

static void count_sequence(struct sequence_tally *tally, const struct turn *turn, guint start)
{
	const struct capability *capability = turn->capability;
	unsigned covered = 0, touched = 0, repeated = 0;

	for (guint i = start; i < turn->steps->len; i++) {
		const struct startup_step *step = step_at(turn->steps, i);
		if (step->kind == STEP_WORK)
			break;
		if (step->kind == STEP_PROSE_READ) {
			count(tally->prose, step->name);
		} else if (step->kind == STEP_RAW_ACCESS) {
			size_t share = step->result_size / (size_t)__builtin_popcount(step->labels);
			count_access(&tally->raw, step->labels, share);
			count_access(&tally->redundant, step->labels & covered, share);
			touched |= step->labels;
			repeated |= step->labels & covered;
			tally->unsized += !step->answered;
		} else if (!step->failed) {
			count(tally->commands, step->name);
			covered |= step->labels;
			capability = step->capability ? step->capability : capability;
		}
	}
	tally->sequences++;
	tally->raw.sequences += touched != 0;
	tally->redundant.sequences += repeated != 0;
	count(tally->capabilities, capability ? capability->name : UNNAMED);
	if (repeated) {
		count(tally->redundant_capabilities, capability ? capability->name : UNNAMED);
		g_autofree char *session =
			g_strjoin(":", turn->last_call.runtime, turn->last_call.session, NULL);
		count(tally->redundant_sessions, session);
	}
}

/* A sequence belongs to the run whose window holds its first call, so none counts twice. */
static void end_turn(struct sequence_tally *tally, struct turn *turn)
{
	for (guint i = 0; i < turn->steps->len; i++) {
		const struct startup_step *step = step_at(turn->steps, i);
		if (step->kind != STEP_STATE_CALL || step->failed)
			continue;
		if (turn->measured && i >= turn->first_measured)
			count_sequence(tally, turn, i);
		break;
	}
	*turn = (struct turn){ .steps = g_array_set_size(turn->steps, 0) };
}

static const struct capability *capability_in(struct pattern *pattern, const char *words)
{
	struct slice text = slice_of(words);

	for (struct match match = { 0 }; pattern_find(pattern, text, match.end, &match);) {
		g_autofree char *name = slice_dup(match.group[1]);
		if (capability_named(name))
			return capability_named(name);
	}
	return NULL;
}

/* The newer names are everyday words, so they count only after the program's own. */
static struct pattern invocation = {
	.source = "(?i)(?|\\bagentera[ :](?=(\\w+))|\\b(hej|\\w+era)\\b)"
};
static struct pattern introduction = { .source = "─── \\S+ (\\w+) ·" };

/* The reads of one call share its result evenly with the call's other steps. */
static void take_result(GArray *steps, const struct event *result)
{
	guint64 call = slice_hash(slice_of(result->call_id));
	struct startup_step *waiting[CALLS_IN_FLIGHT];
	size_t found = 0;

	for (guint back = 1; back <= MIN(steps->len, CALLS_IN_FLIGHT); back++) {
		struct startup_step *step = step_at(steps, steps->len - back);
		if (step->call == call && !step->answered)
			waiting[found++] = step;
	}
	for (size_t i = 0; i < found; i++) {
		waiting[i]->answered = true;
		/* A list of commands has the status of its last. */
		waiting[i]->failed = result->failed && !i;
		waiting[i]->result_size = result->result_size / found;
	}
}

static bool is_in_scope(const struct tracker *tracker, const struct setting *at)
{
	for (char *const *root = tracker->roots; at->folder && root && *root; root++)
		if (path_is_below(at->folder, *root))
			return true;
	return !tracker->roots || !*tracker->roots;
}

/* Returns whether it is measured. */
static bool count_record(struct tracker *tracker, const struct setting *at)
{
	struct sequence_tally *tally = &tracker->tally;

	tally->heard++;
	if (!is_in_scope(tracker, at))
		return false;
	if (at->time_is_guessed || at->time > g_get_real_time()) {
		/* As a watermark, a time to come would hide all that is written until then. */
		tally->undated++;
	} else if (at->time <= tracker->window) {
		tally->before_window++;
	} else {
		tally->records++;
		tally->newest = MAX(tally->newest, at->time);
		return true;
	}
	return false;
}

void tracker_hear(const struct event *event, void *data)
{
	struct tracker *tracker = data;
	struct turn *turn = &tracker->turns[event->setting->delegated];

	if (event->kind == EVENT_SESSION) {
		tracker_tally(tracker);
		return;
	}
	if (event->kind == EVENT_RESULT) {
		take_result(turn->steps, event);
		return;
	}
	bool measured = count_record(tracker, event->setting);
	if (event->kind == EVENT_USER) {
		end_turn(&tracker->tally, turn);
		turn->capability = capability_in(&invocation, event->text);
	} else if (event->kind == EVENT_ASSISTANT && !turn->capability) {
		turn->capability = capability_in(&introduction, event->text);
	} else if (event->kind == EVENT_CALL) {
		if (!turn->measured)
			turn->first_measured = turn->steps->len;
		turn->measured |= measured;
		turn->last_call = *event->setting;
		steps_add(turn->steps, event);
	}
}

const struct sequence_tally *tracker_tally(struct tracker *tracker)
{
	for (size_t i = 0; i < G_N_ELEMENTS(tracker->turns); i++)
		end_turn(&tracker->tally, &tracker->turns[i]);
	return &tracker->tally;
}
