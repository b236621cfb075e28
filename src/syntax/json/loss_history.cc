#include "syntax/json/loss_history.h"

#include <rapidjson/reader.h>

#include <cmath>
#include <limits>

namespace trainargs {
namespace {

constexpr double kAbsentNumber = std::numeric_limits<double>::quiet_NaN();
constexpr LoggedLoss kNoRow{kAbsentNumber, kAbsentNumber};

// NOLINTBEGIN(readability-identifier-naming): RapidJSON names these
struct LossFinder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, LossFinder> {
  bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    key.assign(text, length);
    return true;
  }
  bool Uint(unsigned number) { return Double(number); }
  bool Double(double number) {
    if (key == "step") row.step = number;
    if (key == "loss") row.loss = number;
    return true;
  }
  bool EndObject(rapidjson::SizeType /*members*/) {
    if (std::isfinite(row.step) && std::isfinite(row.loss)) rows.push_back(row);
    row = kNoRow;
    return true;
  }

  std::string key;
  LoggedLoss row = kNoRow;
  std::vector<LoggedLoss> rows;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

std::vector<LoggedLoss> read_loss_history(const std::string& state) {
  LossFinder finder;
  rapidjson::StringStream stream(state.c_str());
  rapidjson::Reader().Parse<rapidjson::kParseNanAndInfFlag | rapidjson::kParseIterativeFlag>(
      stream, finder);
  return std::move(finder.rows);
}

}  // namespace trainargs
