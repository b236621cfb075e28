// `migrate --replace`: deletes a pickle once its JSON is known to hold all of it.
#pragma once

#include <cstdint>
#include <string>

#include "project/walk.h"

namespace trainargs {

enum class PickleFate : std::uint8_t { deleted, would_delete, kept };
inline constexpr std::size_t kPickleFateCount = 3;

struct ConvertedPickle {
  const std::string& path;
  const std::string& bytes;  // as they were converted
  const Config& config;
  const std::string& output_path;
};

/// Each of these gives the reason of a pickle that stays as a finding.
[[nodiscard]] PickleFate replace_pickle(FileSystem& files, const ConvertedPickle& pickle,
                                        Diagnostics& findings);
/// For a dry run, with the texts that the output and its origin file would have.
[[nodiscard]] PickleFate foresee_replacing(FileSystem& files, const ConvertedPickle& pickle,
                                           std::string_view output, std::string_view origin,
                                           Diagnostics& findings);
PickleFate keep_pickle(Diagnostics& findings, std::string_view reason, std::string help = {});

}  // namespace trainargs
