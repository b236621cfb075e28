// What a config that was read from Python code has besides its keys.
#pragma once

#include <memory>
#include <string>

#include "project/index/module.h"

namespace trainargs {

class Index;
struct Config;

struct Code {
  enum class Use : std::uint8_t {
    arguments,  // a call of a class of arguments, with the assignments that follow it
    trainer,    // a call of a trainer; the config's keys are its keywords
    module,     // the whole file; the config has no keys
  };

  Use use = Use::arguments;
  std::shared_ptr<const python::Module> module{};
  std::shared_ptr<Index> index{};  // null if the project's other files are not at hand
  python::NodeId call = 0;
  Span span{};           // of the class's name in the call
  std::string symbol{};  // of the library's class, as it was imported
  python::Guard guard = python::Guard::none;
  /// Something that we cannot read may take a key that the library refuses.
  bool may_take_more = false;
  /// Unsloth is imported, which replaces TRL's classes by ones that take their old keywords.
  bool is_patched = false;

  NameSet assigned{};
  /// The call alone, if assignments follow it.
  std::shared_ptr<const Config> constructed{};

  // The `args` of a trainer, if its class is known:
  std::string given_class{};
  NameSet given_own_fields{};
  Span given_span{};
};

}  // namespace trainargs
