// The variables and functions that generated code can see, and the objects that it can reach through them.
#include "tests/differential/generator/scope.hpp"

#include "tests/differential/generator/text.hpp"

namespace differential {
namespace {

void collect(const Place& place, const PlaceTest& wanted, std::vector<Place>& found) {
  if (wanted(place)) found.push_back(place);
  const Type& type = *place.type;
  for (unsigned index = 0; index < type.fields.size(); ++index) {
    Place field = place;
    field.path += fill(".f$0", {index});
    field.type = type.fields[index].type;
    field.addressable &= type.layout == Layout::natural && type.fields[index].width == 0;
    field.overlaid |= type.layout == Layout::overlaid;
    collect(field, wanted, found);
  }
  if (type.element == nullptr) return;
  Place element = place;
  element.type = type.element;
  if (type.kind == Kind::array) {
    element.path += "[#]";
    element.extents.push_back(type.count);
  } else {
    element.path = fill(type.kind == Kind::cursor ? "(*$0.at)" : "(*$0)", {place.path});
    element.writable = !type.points_to_const;
    element.addressable = true;
  }
  collect(element, wanted, found);
}

} // namespace

std::vector<Place> Scope::places(const PlaceTest& wanted) const {
  std::vector<Place> found;
  for (const Variable& variable : variables)
    collect({variable.name, {}, variable.type, variable.writable, variable.addressable}, wanted, found);
  return found;
}

std::vector<Place> Scope::targets(const Type* pointer) const {
  return places([&](const Place& place) {
    if (!place.addressable || !(place.writable || pointer->points_to_const)) return false;
    if (pointer->kind == Kind::pointer) return place.type == pointer->element;
    return place.type->kind == Kind::array && place.type->element == pointer->element;
  });
}

Scope Scope::with(Variable variable) const {
  Scope wider = *this;
  wider.variables.push_back(std::move(variable));
  return wider;
}

Scope Scope::uniform_in(Uniformity uniformity) const {
  Scope narrower = *this;
  std::erase_if(narrower.variables, [&](const Variable& variable) { return variable.uniformity < uniformity; });
  return narrower;
}

} // namespace differential
