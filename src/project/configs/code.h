// What a config that was read from Python code has besides its keys.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "project/evaluator/program.h"

namespace trainargs {

struct Config;

struct Code {
  enum class Use : std::uint8_t {
    arguments,   // a call of a class of arguments, with the assignments that follow it
    trainer,     // a call of a trainer; the config's keys are its keywords
    attributes,  // the config's keys are attributes that are read or set on some arguments
  };

  Use use = Use::arguments;
  Span span{};           // of the class's name in the call
  std::string symbol{};  // of the library's class, as it was imported
  python::Guard guard = python::Guard::none;
  /// Something that we cannot read may take a key that the library refuses.
  bool may_take_more = false;
  /// Unsloth is imported, which replaces TRL's classes by ones that take their old keywords.
  bool is_patched = false;

  std::vector<python::AttributeRead> reads{};
  /// In functions that may be given the object.
  std::vector<python::AttributeRead> possible_reads{};
  NameSet assigned{};
  /// The call alone, if assignments follow it.
  std::shared_ptr<const Config> constructed{};

  // The `args` of a trainer, if its class is known:
  std::string given_class{};
  NameSet given_own_fields{};
  Span given_span{};
};

}  // namespace trainargs
