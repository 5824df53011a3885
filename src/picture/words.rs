//! Text that the author of a figure gives.

/// Text, with the TeX that stands for it in TikZ if the author wrote some.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    pub plain: String,
    pub tex: Option<String>,
}

impl From<String> for Words {
    fn from(plain: String) -> Self {
        Self { plain, tex: None }
    }
}

impl Words {
    /// Other formats show the TeX without its markup, which also tells how much room it takes.
    pub fn tex(source: &str) -> Self {
        let mut pieces = source.split('\\');
        let mut plain = pieces.next().unwrap_or_default().replace(['$', '{', '}'], "");
        for piece in pieces {
            let name_length = piece.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(piece.len());
            let (name, rest) = piece.split_at(name_length.max(piece.ceil_char_boundary(1)));
            plain += match name {
                "ast" => "*",
                "mid" => "|",
                "to" => "→",
                "uparrow" => "↑",
                "downarrow" => "↓",
                "," | ";" | "!" => "",
                // It only sets its argument, as `\mathcal` does.
                _ if name_length > 0 && rest.starts_with('{') => "",
                _ => name,
            };
            plain += &rest
                .replace("}{", if name == "frac" { "/" } else { "" })
                .replace(['$', '{', '}'], "");
        }
        Self { plain, tex: Some(source.to_owned()) }
    }
}
