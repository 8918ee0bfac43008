/* How the tuned inverse divides its scratch. */
#pragma once

#include "gemm/gemm.h"
#include "panel_plan.cuh"

/* What the products of one stream need. */
template <class Real> struct Lane {
    Real *strip = nullptr;     /* room for the pivot rows */
    void *workspace = nullptr; /* for tensor cores, if they are worth it */
};

template <class Real> struct Scratch {
    char *start;
    size_t bytes = 0, mailbox_bytes = 0;
    size_t spare_bytes = 0; /* at the start, which are free once the steps are done */
    Panel<Real> panel = {};
    Lane<Real> urgent, patient;

    /* With no memory, this only finds how many bytes there must be. */
    Scratch(int n, inverse_tuning tuning, void *memory) : start((char *)memory) {
        const PanelPlan<Real> first(n, 0, tuning);
        for (int left = 0; left < n;) {
            PanelPlan<Real> plan(n, left, tuning);
            mailbox_bytes = std::max(mailbox_bytes, plan.mailbox_bytes());
            left += plan.width;
        }
        panel.mailbox = (Real *)reserve(mailbox_bytes);
        if (first.is_whole) return;
        int band = std::min(n, tuning.band_width);
        urgent = reserve_lane(n, band, band);
        if (n > band) patient = reserve_lane(n, n, band);
        if (first.is_tall) panel.copies = (Real *)reserve(mailbox_bytes);
        panel.history = (Real *)reserve(sizeof(Real) * WIDEST_PANEL * std::min(n, WIDEST_PANEL));
        panel.places = (int *)reserve(sizeof(int) * WIDEST_PANEL);
        spare_bytes = bytes;
        panel.order = (int *)reserve(sizeof(int) * n);
    }

    void *reserve(size_t count) {
        void *part = start ? start + bytes : nullptr;
        bytes += blocks_for(count, 256) * 256;
        return part;
    }

    Lane<Real> reserve_lane(int height, int width, int depth) {
        bool splits =
            sizeof(Real) == sizeof(float) && gemm_fastest(height, width, depth) != GEMM_FP32;
        return {(Real *)reserve(sizeof(Real) * depth * width),
                splits ? reserve(gemm_workspace_bytes(height, width, depth)) : nullptr};
    }
};
