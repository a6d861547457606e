//! Output as Jupyter shows it, for the kernel, for notebooks and for evcxr.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::{Block, Figure, Inline, Output, Report, escape};
use crate::numerics::Result;

/// One output in all its forms, as the `data` and `metadata` of Jupyter's `display_data`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MimeBundle {
    /// The content by MIME type. There is always `text/plain`.
    pub data: Map<String, Value>,
    /// How to show the content, by MIME type.
    pub metadata: Map<String, Value>,
}

impl MimeBundle {
    /// Plain text alone.
    pub fn text(text: impl Into<String>) -> Self {
        Self::default().with("text/plain", text.into())
    }

    /// Adds the content in another form.
    pub fn with(mut self, kind: &str, content: String) -> Self {
        self.data.insert(kind.into(), content.into());
        self
    }
}

impl Output {
    /// The stream, `stdout` or `stderr`, that it is written to, unless it is displayed.
    pub fn stream(&self) -> Option<&'static str> {
        match self {
            Self::Text(_) => Some("stdout"),
            Self::Warning(_) | Self::Note(_) => Some("stderr"),
            Self::Value(_) | Self::Report(_) | Self::Figure(_) => None,
        }
    }

    /// All its forms.
    pub fn mime_bundle(&self) -> Result<MimeBundle> {
        match self {
            Self::Report(report) => Ok(report.mime_bundle()),
            Self::Figure(figure) => figure.mime_bundle(),
            _ => Ok(MimeBundle::text(self.to_text())),
        }
    }
}

impl Report {
    /// Text and HTML. Export to PDF ignores HTML, so a report with mathematics has Markdown too.
    pub fn mime_bundle(&self) -> MimeBundle {
        let has_math = |block: &Block| match block {
            Block::Paragraph(pieces) => pieces.iter().any(|piece| matches!(piece, Inline::Math(_))),
            _ => matches!(block, Block::Equation(_)),
        };
        let bundle = MimeBundle::text(self.to_text()).with("text/html", self.to_html());
        if self.blocks.iter().any(has_math) {
            bundle.with("text/markdown", self.to_markdown())
        } else {
            bundle
        }
    }

    /// Shows the report in evcxr, the Jupyter kernel for Rust, which reads it from standard output.
    pub fn evcxr_display(&self) {
        print!("{}", self.mime_bundle().to_evcxr());
    }
}

impl Figure {
    /// A PNG with the size at which to show it, and a description as text.
    pub fn mime_bundle(&self) -> Result<MimeBundle> {
        let [width, height] = self.display_size();
        let mut bundle = MimeBundle::text(self.description())
            .with("image/png", BASE64_STANDARD.encode(self.to_png()?));
        bundle.metadata.insert("image/png".into(), json!({ "width": width, "height": height }));
        Ok(bundle)
    }

    /// An `<img>` element that holds the PNG, at its display size.
    pub fn to_html(&self) -> Result<String> {
        let png = BASE64_STANDARD.encode(self.to_png()?);
        let (width, description) = (self.display_size()[0], escape::html(&self.description()));
        Ok(format!(
            r#"<img width="{width}" alt="{description}" src="data:image/png;base64,{png}">"#
        ))
    }

    /// Shows the figure in evcxr, the Jupyter kernel for Rust, which reads it from standard output.
    pub fn evcxr_display(&self) {
        print!("{}", self.to_evcxr());
    }

    /// What [`Self::evcxr_display`] prints. evcxr passes on no metadata, so the size is set in HTML.
    pub fn to_evcxr(&self) -> String {
        let bundle = match self.to_html() {
            Ok(html) => MimeBundle::text(self.description()).with("text/html", html),
            Err(error) => MimeBundle::text(error.to_string()),
        };
        bundle.to_evcxr()
    }
}

impl MimeBundle {
    /// The content between the markers that evcxr looks for.
    pub fn to_evcxr(&self) -> String {
        let part = |(kind, content): (&String, &Value)| {
            // A zero-width space keeps a user's text from being read as a marker.
            let content = content.as_str().unwrap_or_default().replace("EVCXR_", "EVCXR\u{200b}_");
            format!("EVCXR_BEGIN_CONTENT {kind}\n{content}\nEVCXR_END_CONTENT\n")
        };
        self.data.iter().map(part).collect()
    }
}
