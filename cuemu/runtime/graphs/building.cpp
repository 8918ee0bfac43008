/* Building a graph by node, and reading one. A node is made by capturing the ordinary call. */
#include <algorithm>
#include <cstdio>

#include "../../include/cuemu/kernel_calls.h"
#include "../library_call.h"
#include "graph.h"

using namespace cuemu;

namespace {

cudaGraphNode_t handle_of(cudaGraph_t graph, size_t index) {
    graph->handles.resize(graph->nodes.size());
    if (!graph->handles[index]) graph->handles[index] = NodeHandles::all().add({graph, index});
    return graph->handles[index];
}

bool are_nodes_of(cudaGraph_t graph, const cudaGraphNode_t *nodes, size_t count) {
    return Graphs::all().has(graph) && (nodes || !count) &&
           std::all_of(nodes, nodes + count, [=](cudaGraphNode_t node) {
               return NodeHandles::all().has(node) && node->graph == graph;
           });
}

cudaError_t add(CUEMU_NEW_NODE, Node made) {
    if (cudaError_t error = require(node && are_nodes_of(graph, after, count))) return error;
    for (size_t i = 0; i < count; i++) made.after.push_back(after[i]->index);
    graph->nodes.push_back(std::move(made));
    return give(node, handle_of(graph, graph->nodes.size() - 1));
}

cudaError_t add_call(CUEMU_NEW_NODE, const Replay &call) {
    Node made;
    if (cudaError_t error = capture_node(call, &made)) return error;
    return add(node, graph, after, count, made);
}

cudaError_t list_nodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count, bool only_roots) {
    if (cudaError_t error = require(Graphs::all().has(graph) && count)) return error;
    if (nodes) std::fill_n(nodes, *count, nullptr);
    size_t listed = 0;
    for (size_t i = 0; i < graph->nodes.size() && (!nodes || listed < *count); i++) {
        if (only_roots && !graph->nodes[i].after.empty()) continue;
        if (nodes) nodes[listed] = handle_of(graph, i);
        listed++;
    }
    return give(count, listed);
}

/* cudaMemset cannot do it, as the value may have up to four bytes. */
cudaError_t fill_elements(const cudaMemsetParams &fill, cudaStream_t stream) {
    size_t row_bytes = fill.width * fill.elementSize;
    return call_library("a memset node", stream,
                        {writes("the destination", fill.dst, row_bytes, fill.height, fill.pitch)},
                        [=] {
                            for (size_t y = 0; y < fill.height; y++)
                                for (size_t x = 0; x < row_bytes; x++)
                                    static_cast<char *>(fill.dst)[y * fill.pitch + x] =
                                        (char)(fill.value >> 8 * (x % fill.elementSize));
                        });
}

} // namespace

cudaError_t cuemu::capture_launch(const cudaKernelNodeParams *launch, Node *node) {
    if (cudaError_t error = require(launch && !launch->extra)) return error;
    return capture_node(
        [=](cudaStream_t stream) {
            return cudaLaunchKernel(launch->func, launch->gridDim, launch->blockDim,
                                    launch->kernelParams, launch->sharedMemBytes, stream);
        },
        node);
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    return Graphs::all().create(flags ? nullptr : graph, {});
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
    if (cudaError_t error = require(Graphs::all().has(graph))) return error;
    return Graphs::all().create(clone, {graph->nodes});
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    if (cudaError_t error = require(Graphs::all().has(graph))) return error;
    for (cudaGraphNode_t node : graph->handles)
        if (node) NodeHandles::all().destroy(node);
    return Graphs::all().destroy(graph);
}

cudaError_t cudaGraphAddKernelNode(CUEMU_NEW_NODE, const cudaKernelNodeParams *launch) {
    Node made;
    if (cudaError_t error = capture_launch(launch, &made)) return error;
    return add(node, graph, after, count, made);
}

cudaError_t cudaGraphAddMemcpyNode(CUEMU_NEW_NODE, const cudaMemcpy3DParms *copy) {
    return add_call(node, graph, after, count,
                    [=](cudaStream_t stream) { return cudaMemcpy3DAsync(copy, stream); });
}

cudaError_t cudaGraphAddMemcpyNode1D(CUEMU_NEW_NODE, void *to, const void *from, size_t bytes,
                                     cudaMemcpyKind kind) {
    return add_call(node, graph, after, count, [=](cudaStream_t stream) {
        return cudaMemcpyAsync(to, from, bytes, kind, stream);
    });
}

cudaError_t cudaGraphAddMemsetNode(CUEMU_NEW_NODE, const cudaMemsetParams *fill) {
    if (!fill || (fill->elementSize != 1 && fill->elementSize != 2 && fill->elementSize != 4))
        return fail(cudaErrorInvalidValue);
    return add(node, graph, after, count,
               {cudaGraphNodeTypeMemset,
                [kept = *fill](cudaStream_t stream) { return fill_elements(kept, stream); },
                {}});
}

cudaError_t cudaGraphAddHostNode(CUEMU_NEW_NODE, const cudaHostNodeParams *call) {
    if (cudaError_t error = require(call)) return error;
    return add_call(node, graph, after, count, [=](cudaStream_t stream) {
        return cudaLaunchHostFunc(stream, call->fn, call->userData);
    });
}

cudaError_t cudaGraphAddChildGraphNode(CUEMU_NEW_NODE, cudaGraph_t child) {
    Replay replay;
    if (cudaError_t error = require(Graphs::all().has(child))) return error;
    if (cudaError_t error = replay_of(child->nodes, &replay)) return error;
    return add(node, graph, after, count, {cudaGraphNodeTypeGraph, replay, {}});
}

cudaError_t cudaGraphAddEventRecordNode(CUEMU_NEW_NODE, cudaEvent_t event) {
    return add(node, graph, after, count,
               {cudaGraphNodeTypeEventRecord,
                [=](cudaStream_t stream) { return cudaEventRecord(event, stream); },
                {}});
}

cudaError_t cudaGraphAddEventWaitNode(CUEMU_NEW_NODE, cudaEvent_t event) {
    return add(node, graph, after, count,
               {cudaGraphNodeTypeWaitEvent,
                [=](cudaStream_t stream) { return cudaStreamWaitEvent(stream, event); },
                {}});
}

cudaError_t cudaGraphAddEmptyNode(CUEMU_NEW_NODE) {
    return add(node, graph, after, count, {cudaGraphNodeTypeEmpty, {}, {}});
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count) {
    if (cudaError_t error =
            require(!edges && are_nodes_of(graph, from, count) && are_nodes_of(graph, to, count)))
        return error;
    for (size_t i = 0; i < count; i++) graph->nodes[to[i]->index].after.push_back(from[i]->index);
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *launch) {
    Node made;
    if (cudaError_t error =
            require(NodeHandles::all().has(node) &&
                    node->graph->nodes[node->index].type == cudaGraphNodeTypeKernel))
        return error;
    if (cudaError_t error = capture_launch(launch, &made)) return error;
    return give(&node->graph->nodes[node->index].replay, made.replay);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    return list_nodes(graph, nodes, count, false);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    return list_nodes(graph, nodes, count, true);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
    if (cudaError_t error = require(NodeHandles::all().has(node))) return error;
    return give(type, node->graph->nodes[node->index].type);
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned /*flags*/) {
    static const char *const types[] = {"kernel", "memcpy", "memset", "host", "graph",  "empty",
                                        "wait",   "record", "",       "",     "malloc", "free"};
    if (cudaError_t error = require(Graphs::all().has(graph) && path)) return error;
    FILE *out = fopen(path, "w");
    if (!out) return fail(cudaErrorOperatingSystem);
    fputs("digraph dot {\n", out);
    for (size_t i = 0; i < graph->nodes.size(); i++) {
        fprintf(out, "  n%zu [label=\"%zu: %s\"];\n", i, i, types[graph->nodes[i].type]);
        for (size_t earlier : graph->nodes[i].after) fprintf(out, "  n%zu -> n%zu;\n", earlier, i);
    }
    fputs("}\n", out);
    return require(fclose(out) == 0, cudaErrorOperatingSystem);
}
