//! One run of a program: its name, its options and its operands.

/// They run the program that their other words name.
const WRAPPERS: &[&str] = &[
    "sudo", "env", "command", "exec", "time", "nohup", "xargs", "timeout", "nice", "ionice",
    "stdbuf", "setsid", "if", "then", "else", "elif", "do", "while", "until", "!", "{",
];
/// Options of those programs that are followed by a value.
const WRAPPER_OPTIONS: &[&str] = &["-u", "-g", "-s", "-k", "-I", "--signal", "--user"];

/// Without the words before the program, such as `sudo`.
pub struct Invocation<'a> {
    /// Without its folder, in lower case.
    pub name: String,
    /// All that follow the name.
    pub words: &'a [String],
}

impl<'a> Invocation<'a> {
    /// `None` if the words name no program.
    pub fn of(words: &'a [String]) -> Option<Self> {
        let mut rest = words;
        while let Some((word, after)) = rest.split_first() {
            let is_before_program = WRAPPERS.contains(&word.as_str())
                || word.contains('=')
                || word.starts_with(|first: char| first == '-' || first.is_ascii_digit());
            if !is_before_program {
                let name = file_name(word).to_ascii_lowercase();
                return Some(Self { name, words: after });
            }
            let takes_value = WRAPPER_OPTIONS.contains(&word.as_str());
            rest = if takes_value { after.get(1..)? } else { after };
        }
        None
    }

    /// The words that are no options, and the values of options such as `--file=x`. The values of
    /// the options in `apart` are left out.
    pub fn operands(&self, apart: &[&str]) -> Vec<&'a str> {
        let mut operands = Vec::new();
        let mut words = self.words.iter();
        while let Some(word) = words.next() {
            match word.split_once('=') {
                Some((option, _)) if apart.contains(&option) => {}
                Some((option, value)) if option.starts_with('-') || self.name == "dd" => {
                    operands.push(value);
                }
                _ if apart.contains(&word.as_str()) => {
                    words.next();
                }
                _ if word.starts_with('-') => {}
                _ => operands.push(word),
            }
        }
        operands
    }

    /// The values of these options, whether they follow a space or `=`.
    pub fn values_of(&self, options: &[&str]) -> Vec<&'a str> {
        let mut values = Vec::new();
        let mut words = self.words.iter();
        while let Some(word) = words.next() {
            match word.split_once('=') {
                Some((option, value)) if options.contains(&option) => values.push(value),
                _ if options.contains(&word.as_str()) => {
                    values.extend(words.next().map(String::as_str));
                }
                _ => {}
            }
        }
        values
    }

    pub fn has_word(&self, wanted: &str) -> bool {
        self.words.iter().any(|word| word == wanted)
    }

    /// Whether a word such as `-fdx` has this letter.
    pub fn has_letter(&self, letter: char) -> bool {
        let mut groups = self.words.iter().filter_map(|word| word.strip_prefix('-'));
        groups.any(|group| !group.starts_with('-') && group.contains(letter))
    }

    pub fn has_flag(&self, short: char, long: &str) -> bool {
        self.has_letter(short) || self.has_word(long)
    }
}

pub fn file_name(path: &str) -> &str {
    path.trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or_default()
}

/// The words that `a{b,c}` stands for, with its first braces filled in. `None` if it has none.
pub fn alternatives(word: &str) -> Option<Vec<String>> {
    let found = sdd_base::regex!(r"(^|[^$])\{([^{}]*,[^{}]*)\}").captures(word)?;
    let list = found.get(2)?;
    let before = &word[..list.start() - 1];
    let after = &word[list.end() + 1..];
    let fill_in = |one| format!("{before}{one}{after}");
    Some(list.as_str().split(',').map(fill_in).collect())
}
