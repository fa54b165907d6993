//! The names that Python has without an import.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

const NAMES: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable \
    chr classmethod compile complex copyright credits delattr dict dir divmod enumerate eval exec \
    exit filter float format frozenset getattr globals hasattr hash help hex id input int \
    isinstance issubclass iter len license list locals map max memoryview min next object oct \
    open ord pow print property quit range repr reversed round set setattr slice sorted \
    staticmethod str sum super tuple type vars zip Ellipsis NotImplemented BaseException \
    BaseExceptionGroup Exception ExceptionGroup GeneratorExit KeyboardInterrupt \
    StopAsyncIteration StopIteration SystemExit Warning";

/// Each of these is followed by `Error`.
const ERRORS: &str = "Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer ChildProcess \
    ConnectionAborted Connection ConnectionRefused ConnectionReset EOF Environment FileExists \
    FileNotFound FloatingPoint IO Import Indentation Index Interrupted IsADirectory Key Lookup \
    Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow Permission ProcessLookup \
    Recursion Reference Runtime Syntax System Tab Timeout Type UnboundLocal UnicodeDecode \
    UnicodeEncode Unicode UnicodeTranslate Value Windows ZeroDivision";

/// Each of these is followed by `Warning`.
const WARNINGS: &str = "Bytes Deprecation Encoding Future Import PendingDeprecation Resource \
    Runtime Syntax Unicode User";

static BUILTINS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let mut all = FxHashSet::default();
    for (words, ending) in [(NAMES, ""), (ERRORS, "Error"), (WARNINGS, "Warning")] {
        for word in words.split_whitespace() {
            all.insert(format!("{word}{ending}"));
        }
    }
    all
});

pub(super) fn is_builtin(name: &str) -> bool {
    BUILTINS.contains(name) || (name.starts_with("__") && name.ends_with("__"))
}
