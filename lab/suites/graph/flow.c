#include "lab/suites/graph/flow.h"

#define UNLIMITED (G_MAXINT64 / 4)
#define NO_LEVEL G_MAXUINT

/* An arc of the residual graph. A reverse link's capacity is the flow that was added to its arc. */
typedef struct {
	guint to, reverse;
	gint64 cost, capacity;
} Link;

typedef struct {
	guint first, end; /* its links */
	guint next;       /* the first link that may still lead to a deficit */
	guint level;
	gint64 surplus;
	gint64 potential; /* keeps every link's reduced cost at zero or above */
	gint64 distance;
} Node;

typedef struct {
	Node *nodes;
	guint count;
	Link *links;
	gint64 budget;  /* the cost that may still be added */
	guint *scratch; /* a queue of nodes, or a path of links */
} Network;

typedef struct {
	gint64 distance;
	guint node;
} HeapEntry;

static void
heap_push(GArray *heap, HeapEntry entry)
{
	guint at = heap->len;
	HeapEntry *entries = (HeapEntry *)g_array_set_size(heap, at + 1)->data;

	for (; at > 0 && entries[(at - 1) / 2].distance > entry.distance; at = (at - 1) / 2)
		entries[at] = entries[(at - 1) / 2];
	entries[at] = entry;
}

static HeapEntry
heap_pop(GArray *heap)
{
	HeapEntry *entries = (HeapEntry *)heap->data;
	guint size = heap->len - 1, at = 0;
	HeapEntry nearest = entries[0], last = entries[size];

	for (guint child = 1; child < size; at = child, child = 2 * child + 1) {
		child += child + 1 < size && entries[child + 1].distance < entries[child].distance;
		if (entries[child].distance >= last.distance)
			break;
		entries[at] = entries[child];
	}
	entries[at] = last;
	g_array_set_size(heap, size);
	return nearest;
}

static gint64
reduced_cost(const Network *network, const Node *from, const Link *link)
{
	return link->cost + from->potential - network->nodes[link->to].potential;
}

/* Gives the shortest paths from the nodes with a surplus a reduced cost of 0. False if no node has one. */
static bool
update_potentials(Network *network)
{
	g_autoptr(GArray) heap = g_array_new(false, false, sizeof(HeapEntry));

	for (guint i = 0; i < network->count; i++) {
		network->nodes[i].distance = network->nodes[i].surplus > 0 ? 0 : UNLIMITED;
		if (network->nodes[i].surplus > 0)
			heap_push(heap, (HeapEntry){ 0, i });
	}
	if (heap->len == 0)
		return false;
	while (heap->len > 0) {
		HeapEntry entry = heap_pop(heap);
		const Node *node = &network->nodes[entry.node];

		for (guint i = node->first; i < node->end && entry.distance == node->distance; i++) {
			const Link *link = &network->links[i];
			gint64 distance = entry.distance + reduced_cost(network, node, link);

			if (link->capacity > 0 && distance < network->nodes[link->to].distance) {
				network->nodes[link->to].distance = distance;
				heap_push(heap, (HeapEntry){ distance, link->to });
			}
		}
	}
	for (guint i = 0; i < network->count; i++)
		network->nodes[i].potential += network->nodes[i].distance;
	return true;
}

static bool
is_admissible(const Network *network, const Node *from, const Link *link)
{
	return link->capacity > 0 && reduced_cost(network, from, link) == 0;
}

/* Finds each node's distance from a surplus, in links of no reduced cost. False if no deficit is reached. */
static bool
find_levels(Network *network)
{
	guint *queue = network->scratch, queued = 0;
	bool finds_deficit = false;

	for (guint i = 0; i < network->count; i++) {
		Node *node = &network->nodes[i];

		node->next = node->first;
		node->level = node->surplus > 0 ? 0 : NO_LEVEL;
		if (node->surplus > 0)
			queue[queued++] = i;
	}
	for (guint head = 0; head < queued; head++) {
		const Node *node = &network->nodes[queue[head]];

		finds_deficit |= node->surplus < 0;
		for (const Link *link = &network->links[node->first]; link < &network->links[node->end]; link++) {
			if (network->nodes[link->to].level == NO_LEVEL && is_admissible(network, node, link)) {
				network->nodes[link->to].level = node->level + 1;
				queue[queued++] = link->to;
			}
		}
	}
	return finds_deficit;
}

/* Sends what it can along one path of rising levels. False if there is none. */
static bool
send_once(Network *network, Node *source)
{
	guint *path = network->scratch, length = 0;
	Node *node = source;

	while (node->surplus >= 0) {
		const Link *link = &network->links[node->next];

		if (node->next == node->end) {
			if (length == 0)
				return false;
			node = &network->nodes[network->links[network->links[path[--length]].reverse].to];
			node->next++;
		} else if (network->nodes[link->to].level == node->level + 1 && is_admissible(network, node, link)) {
			path[length++] = node->next;
			node = &network->nodes[link->to];
		} else {
			node->next++;
		}
	}

	gint64 amount = MIN(source->surplus, -node->surplus);
	for (guint i = 0; i < length; i++)
		amount = MIN(amount, network->links[path[i]].capacity);
	for (guint i = 0; i < length; i++) {
		network->links[path[i]].capacity -= amount;
		network->links[network->links[path[i]].reverse].capacity += amount;
	}
	network->budget -= amount * node->potential; /* the path's cost, since a source's potential stays 0 */
	source->surplus -= amount;
	node->surplus += amount;
	return true;
}

/* Stores each node's links together. Returns the reverse link of each arc. */
static guint *
lay_out(Network *network, const FlowArc *arcs, guint arc_count)
{
	Node *nodes = network->nodes;
	guint *reverse_links = g_new(guint, arc_count);

	for (const FlowArc *arc = arcs; arc < arcs + arc_count; arc++) {
		nodes[arc->from].next++;
		nodes[arc->to].next++;
		nodes[arc->from].surplus -= arc->flow;
		nodes[arc->to].surplus += arc->flow;
	}
	for (guint i = 1; i < network->count; i++)
		nodes[i].first = nodes[i].end = nodes[i - 1].first + nodes[i - 1].next;
	for (guint i = 0; i < arc_count; i++) {
		guint forward = nodes[arcs[i].from].end++;
		guint back = reverse_links[i] = nodes[arcs[i].to].end++;

		network->links[forward] = (Link){ arcs[i].to, back, arcs[i].cost, UNLIMITED };
		network->links[back] = (Link){ arcs[i].from, forward, -arcs[i].cost, 0 };
	}
	return reverse_links;
}

bool
flow_balance(FlowArc *arcs, guint arc_count, guint node_count, gint64 most_cost)
{
	g_autofree Node *nodes = g_new0(Node, node_count);
	g_autofree Link *links = g_new0(Link, 2 * arc_count);
	g_autofree guint *scratch = g_new(guint, node_count);
	Network network = { nodes, node_count, links, most_cost, scratch };
	g_autofree guint *reverse_links = lay_out(&network, arcs, arc_count);

	while (update_potentials(&network)) {
		while (find_levels(&network)) {
			for (Node *source = nodes; source < nodes + node_count; source++) {
				while (source->surplus > 0 && send_once(&network, source)) {
					if (network.budget < 0)
						return false;
				}
			}
		}
	}
	for (guint i = 0; i < arc_count; i++)
		arcs[i].flow += links[reverse_links[i]].capacity;
	return true;
}
