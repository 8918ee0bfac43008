/* Launching a graph. Its branches go to streams of their own, so that nodes with no path between
 * them are unordered, and the checker finds a missing dependency as it would a missing wait. */
#include "../work.h"
#include "graph.h"

using namespace cuemu;

struct CUgraphExec_st {
    Nodes nodes;
    Replay replay;
    cudaGraph_t source;
    Moment last_launch = {};
};

namespace {

using Execs = Handles<CUgraphExec_st>;

struct Step {
    size_t node, branch; /* branch 0 is the stream of the launch */
};

/* Each node after those that it depends on. Fewer than all if there is a cycle. */
std::vector<size_t> in_order(const Nodes &nodes) {
    std::vector<std::vector<size_t>> followers(nodes.size());
    std::vector<size_t> awaited(nodes.size()), order;
    for (size_t i = 0; i < nodes.size(); i++) {
        for (size_t earlier : nodes[i].after) followers[earlier].push_back(i);
        if (!(awaited[i] = nodes[i].after.size())) order.push_back(i);
    }
    for (size_t done = 0; done < order.size(); done++)
        for (size_t follower : followers[order[done]])
            if (--awaited[follower] == 0) order.push_back(follower);
    return order;
}

struct Plan {
    Nodes nodes;
    std::vector<Step> steps = {};
    std::vector<cudaStream_t> branches = {nullptr};

    ~Plan() {
        for (size_t i = 1; i < branches.size(); i++) cudaStreamDestroy(branches[i]);
    }

    /* A node goes on in the branch of one that it depends on, if no other has. */
    cudaError_t lay_out() {
        std::map<size_t, size_t> branch_by_last_node;
        for (size_t node : in_order(nodes)) {
            size_t branch = steps.empty() ? 0 : branches.size();
            for (size_t earlier : nodes[node].after)
                if (auto open = branch_by_last_node.extract(earlier)) branch = open.mapped();
            if (branch == branches.size())
                if (cudaError_t error =
                        cudaStreamCreateWithFlags(&branches.emplace_back(), cudaStreamNonBlocking))
                    return error;
            steps.push_back({node, branch_by_last_node[node] = branch});
        }
        return require(steps.size() == nodes.size());
    }

    cudaError_t run(cudaStream_t stream) const {
        Moment start = start_of_next(stream), end;
        std::vector<Moment> ends(nodes.size());
        for (auto [index, branch] : steps) {
            cudaStream_t own = branch ? branches[branch] : stream;
            hold_until(own, start);
            for (size_t earlier : nodes[index].after) hold_until(own, ends[earlier]);
            if (nodes[index].replay)
                if (cudaError_t error = nodes[index].replay(own)) return error;
            end.add(ends[index] = end_of(own));
        }
        hold_until(stream, end);
        return cudaSuccess;
    }
};

cudaError_t set_nodes(cudaGraphExec_t exec, const Nodes &nodes) {
    return replay_of(exec->nodes = nodes, &exec->replay);
}

} // namespace

cudaError_t cuemu::replay_of(const Nodes &nodes, Replay *replay) {
    std::shared_ptr<Plan> plan(new Plan{nodes});
    *replay = [plan](cudaStream_t stream) { return plan->run(stream); };
    return plan->lay_out();
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
    Replay replay;
    if (cudaError_t error = require(Graphs::all().has(graph))) return error;
    if (cudaError_t error = replay_of(graph->nodes, &replay)) return error;
    return Execs::all().create(exec, {graph->nodes, replay, graph});
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
    return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
    if (cudaError_t error = require(Execs::all().has(exec))) return error;
    return require_stream(stream);
}

/* Launches of one graph never overlap, whatever their streams. */
cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
    if (cudaError_t error = cudaGraphUpload(exec, stream)) return error;
    if (is_captured(stream)) return capturer->add(stream, cudaGraphNodeTypeGraph, exec->replay);
    hold_until(stream, exec->last_launch);
    cudaError_t error = exec->replay(stream);
    exec->last_launch = end_of(stream);
    return error;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch) {
    Node made;
    bool is_its_node = Execs::all().has(exec) && NodeHandles::all().has(node) &&
                       node->graph == exec->source && node->index < exec->nodes.size();
    if (cudaError_t error =
            require(is_its_node && exec->nodes[node->index].type == cudaGraphNodeTypeKernel))
        return error;
    if (cudaError_t error = capture_launch(launch, &made)) return error;
    exec->nodes[node->index].replay = made.replay;
    return set_nodes(exec, exec->nodes);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome) {
    if (cudaError_t error = require(Execs::all().has(exec) && Graphs::all().has(graph) && outcome))
        return error;
    *outcome = {};
    if (graph->nodes.size() != exec->nodes.size())
        outcome->result = cudaGraphExecUpdateErrorTopologyChanged;
    for (size_t i = 0; i < exec->nodes.size() && !outcome->result; i++) {
        if (graph->nodes[i].after != exec->nodes[i].after)
            outcome->result = cudaGraphExecUpdateErrorTopologyChanged;
        else if (graph->nodes[i].type != exec->nodes[i].type)
            outcome->result = cudaGraphExecUpdateErrorNodeTypeChanged;
    }
    return outcome->result ? fail(cudaErrorGraphExecUpdateFailure) : set_nodes(exec, graph->nodes);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
    if (cudaError_t error = require(Execs::all().has(exec))) return error;
    return Execs::all().destroy(exec);
}
