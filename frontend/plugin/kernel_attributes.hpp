// Teaches Clang SYCL's kernel attributes. Each reaches the IR as an annotation of its function, named "spoke.NAME".
#pragma once

namespace clang {
class Preprocessor;
class TagDecl;
} // namespace clang

namespace spoke::plugin {

void watch_for_kernel_attributes(clang::Preprocessor& preprocessor);

/// Call it for each class as it is completed. It moves a lambda's attributes from its type to its call operator.
void adopt_lambda_attributes(const clang::TagDecl& closure);

} // namespace spoke::plugin
