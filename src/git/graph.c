#include "git/graph.h"

#include "git/versions.h"

#define CACHE "graph"

struct node {
	struct object_id id;
	GPtrArray *parents;
	guint walk; /* the last that came here */
};

struct graph {
	GHashTable *nodes;    /* by id */
	GHashTable *changing; /* path -> the nodes that change it, newest first */
	guint walks;
};

static void node_free(void *data)
{
	g_ptr_array_unref(((struct node *)data)->parents);
	g_free(data);
}

static void graph_free(void *data)
{
	struct graph *graph = data;

	g_hash_table_unref(graph->nodes);
	g_hash_table_unref(graph->changing);
	g_free(graph);
}

static struct node *node_of(struct graph *graph, struct slice hex)
{
	struct object_id id = object_id_of(hex);
	struct node *node = g_hash_table_lookup(graph->nodes, id.hex);

	if (!node) {
		node = g_memdup2(&(struct node){ id, g_ptr_array_new(), 0 }, sizeof(*node));
		g_hash_table_insert(graph->nodes, node->id.hex, node);
	}
	return node;
}

bool graph_load(struct repo *repo, GError **err)
{
	g_autoptr(GBytes) listing =
		git_read(repo, ARGS("rev-list", "--parents", "--branches", "--remotes"), err);

	if (!listing)
		return false;
	struct graph *graph = g_new0(struct graph, 1);
	graph->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, node_free);
	graph->changing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						(GDestroyNotify)g_ptr_array_unref);
	for (struct slice rest = slice_of_bytes(listing), line, id; slice_next_line(&rest, &line);)
		for (struct node *child = NULL; slice_next_word(&line, &id);)
			if (child)
				g_ptr_array_add(child->parents, node_of(graph, id));
			else
				child = node_of(graph, id);
	g_datalist_set_data_full(&repo->caches, CACHE, graph, graph_free);
	return true;
}

/* Marks with `walk` what `stack` reaches, and stops at what has the mark `stop` or a later one. */
static void mark(GPtrArray *stack, guint walk, guint stop)
{
	while (stack->len) {
		struct node *node = g_ptr_array_steal_index(stack, stack->len - 1);
		if (node->walk >= stop)
			continue;
		node->walk = walk;
		g_ptr_array_extend(stack, node->parents, NULL, NULL);
	}
}

static const GPtrArray *all_changing(struct repo *repo, struct graph *graph, const char *path,
				     GError **err)
{
	GPtrArray *ids = g_hash_table_lookup(graph->changing, path);

	if (ids)
		return ids;
	g_autoptr(GBytes) listing =
		git_read(repo,
			 ARGS("--literal-pathspecs", "rev-list", "--full-history", "--branches",
			      "--remotes", "--", path),
			 err);
	if (!listing)
		return NULL;
	ids = g_ptr_array_new();
	for (struct slice rest = slice_of_bytes(listing), id; slice_next_word(&rest, &id);)
		g_ptr_array_add(ids, node_of(graph, id));
	g_hash_table_insert(graph->changing, g_strdup(path), ids);
	return ids;
}

bool graph_changing(struct repo *repo, const char *const *revisions, const char *path,
		    GPtrArray **ids, GError **err)
{
	struct graph *graph = g_datalist_get_data(&repo->caches, CACHE);

	*ids = NULL;
	if (!graph || !g_strv_contains(revisions, "--full-history"))
		return true;
	g_autoptr(GPtrArray) wanted = g_ptr_array_new();
	g_autoptr(GPtrArray) unwanted = g_ptr_array_new();
	for (GPtrArray *tips = wanted; *revisions; revisions++) {
		if (!strcmp(*revisions, "--not"))
			tips = tips == wanted ? unwanted : wanted;
		if (g_strv_contains(ARGS("--not", "--full-history", SINCE_BIRTH), *revisions))
			continue;
		if (**revisions == '-')
			return true;
		struct object_id id = object_id_of(slice_of(*revisions));
		if (!g_hash_table_contains(graph->nodes, *revisions) &&
		    !object_resolve(repo, *revisions, &id, err))
			return false;
		struct node *tip = g_hash_table_lookup(graph->nodes, id.hex);
		if (*id.hex && !tip)
			return true;
		if (tip)
			g_ptr_array_add(tips, tip);
	}
	const GPtrArray *all = all_changing(repo, graph, path, err);
	if (!all)
		return false;
	guint outside = ++graph->walks, inside = ++graph->walks;
	mark(unwanted, outside, outside);
	mark(wanted, inside, outside);
	*ids = g_ptr_array_new();
	for_each_ptr(struct node, node, all)
		if (node->walk == inside)
			g_ptr_array_add(*ids, node->id.hex);
	return true;
}
