#pragma once

// The sentences that the text, the JSON and the page of `weft litmus` share.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "reports/hw/litmus/report.h"

namespace weft::reports {

std::string_view name_of(hw::memory::Observation observation);
std::string to_string(const hw::memory::Reading& reading);

/// `exists (0:EAX=0 /\ [x]=1)`
std::string condition_of(const hw::memory::Test& test);
/// `0:EAX=0; [x]=1;`
std::string state_of(const hw::memory::Test& test, std::span<const hw::memory::Reading> values);

/// `How the outcome comes about`
std::string_view witness_title(const LitmusResult& result);
/// `reads y = 0, the initial value, while x is still in the buffer`
std::string account_of(const hw::memory::Witness& witness, std::size_t position);
std::string account_of(const hw::memory::Race& race);
/// `2 changes forbid the outcome`
std::string repair_title(const LitmusResult& result, const hw::memory::Repair& repair);
/// `put MFENCE before`, which the instruction follows.
std::string account_of(const hw::memory::Edit& edit);

}  // namespace weft::reports
