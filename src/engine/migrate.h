// `migrate`, for one file.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/replace.h"
#include "migrate/migration.h"
#include "migrate/output/output_place.h"
#include "migrate/output/output_writer.h"
#include "project/index/index.h"
#include "project/pins/pins.h"

namespace trainargs {

struct ConvertRequest {
  MigrateOptions options{};
  std::string fsdp_config{};  // a file to merge into each input
  Destination destination{};
  WritePolicy policy{};
  bool with_origin = true;
  bool replace = false;  // delete each pickle that the files beside it fully replace
};

/// What became of one config.
struct Conversion {
  Status status = Status::failed;
  Diagnostics findings{};
  std::optional<Migration> migration{};  // nothing if the file could not be read
  std::string output_path{};             // "-" if `json` is for standard output
  std::string origin_path{};             // if it has an origin file
  Redacted json{};
  std::optional<PickleFate> pickle{};               // if it was to be replaced
  std::shared_ptr<const MigrateOptions> options{};  // if pins have added to those of the request
};

/// The conversions point into the input and the request, which it therefore holds.
struct ConvertedFile {
  std::shared_ptr<const ConvertRequest> request;
  std::unique_ptr<const Input> input;
  std::vector<Conversion> conversions{};
};

/// Safe for several threads.
class Converter {
 public:
  /// `paths` are all that the user named.
  Converter(FileSystem& files, ConvertRequest request, const std::vector<std::string>& paths);

  [[nodiscard]] ConvertedFile convert_path(const Found& found) const;
  [[nodiscard]] ConvertedFile convert_words(const std::vector<std::string>& words) const;

 private:
  [[nodiscard]] ConvertedFile convert(const Found& found, Input input) const;
  [[nodiscard]] Conversion convert_config(const Found& found, const Input& input,
                                          std::size_t index) const;
  void link(Input& input) const;
  void write(const Found& found, const Input& input, Conversion& conversion) const;
  [[nodiscard]] PickleFate replace(const Found& found, const Input& input,
                                   Conversion& conversion) const;

  FileSystem& files_;
  std::shared_ptr<const ConvertRequest> request_;
  OutputPlaces places_;
  std::unique_ptr<Index> index_;
  std::unique_ptr<PinFinder> pins_;
};

}  // namespace trainargs
