#pragma once

// What the Python package calls through ctypes. It is private to one release: the two ends check
// `reprise_python_release`, and nothing here is promised to last.
//
// Options come as JSON that the package has checked. A function that gives text gives JSON, which
// lasts until the thread's next call: null or an answer, or else {"error", "message"}.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "reprise/training.hpp"

/// `reprise_add_python_game` writes this.
std::vector<reprise::Training> reprise_python_games();

extern "C" {

const char* reprise_python_release();

const char* reprise_python_open_batch(const char* options, void** batch);
const char* reprise_python_reset(void* batch, const std::uint8_t* resets,
                                 const std::uint64_t* seeds, float* observations);
const char* reprise_python_step(void* batch, const float* actions, float* observations,
                                float* rewards, bool* terminated, bool* truncated, void* outcomes);
const char* reprise_python_replay_of(void* batch, std::size_t match);
/// Frees it, even if it gives an error.
const char* reprise_python_close_batch(void* batch);

const char* reprise_python_open_player(const char* options, void** player);
const char* reprise_python_observe(void* player, const char* line, float* observation);
const char* reprise_python_act(void* player, const float* actions);
const char* reprise_python_close_player(void* player);

/// `take` is given each column: its description as JSON, and its bytes.
const char* reprise_python_read_replay(const char* request,
                                       void (*take)(const char*, const void*, std::size_t));
}
