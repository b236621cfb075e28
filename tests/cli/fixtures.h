#pragma once

#include <array>
#include <string>

#include "../support/sandbox.h"

namespace trainargs {

inline std::string checkpoint(std::string_view name) {
  return file_bytes(project_path(concat("testdata/checkpoints/", name, "/training_args.bin")));
}

inline std::string run_name(int number) {
  return concat("store/run-", std::to_string(1000 + number));
}

/// store/run-1000 and on, each with a training_args.bin.
inline void fill_store(const Sandbox& box, int runs) {
  const std::array<std::string, 2> kinds{checkpoint("bert-4.36"), checkpoint("llama-fsdp-4.49")};
  for (int number = 0; number < runs; ++number) {
    box.write(run_name(number) + "/training_args.bin",
              kinds.at(static_cast<std::size_t>(number % 2)));
  }
}

inline const Value& at(const Value& root, std::string_view path) {
  const Value* value = root.find_path(path);
  REQUIRE_MESSAGE(value != nullptr, path);
  return *value;
}

inline const List& items(const Value& root, std::string_view path) {
  REQUIRE(at(root, path).list() != nullptr);
  return *at(root, path).list();
}

}  // namespace trainargs
