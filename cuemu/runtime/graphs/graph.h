/* A graph is a list of nodes, each of which can issue its work again. */
#pragma once

#include <memory>
#include <vector>

#include "../capturer.h"
#include "../handles.h"

namespace cuemu {

struct Node {
    cudaGraphNodeType type;
    Replay replay;             /* empty if there is nothing to do */
    std::vector<size_t> after; /* as places in the list */
};
using Nodes = std::vector<Node>;

} // namespace cuemu

struct CUgraphNode_st {
    cudaGraph_t graph;
    size_t index;
};

struct CUgraph_st {
    cuemu::Nodes nodes;
    std::vector<cudaGraphNode_t> handles = {}; /* by node, made when first asked for */
};

namespace cuemu {

using Graphs = Handles<CUgraph_st>;
using NodeHandles = Handles<CUgraphNode_st>;

/* capture.cpp. The one node that `call` makes of the stream that it is given. */
cudaError_t capture_node(const Replay &call, Node *node);

/* building.cpp */
cudaError_t capture_launch(const cudaKernelNodeParams *launch, Node *node);

/* launching.cpp. Makes the work of a whole graph, or fails if it has a cycle. */
cudaError_t replay_of(const Nodes &nodes, Replay *replay);

} // namespace cuemu
