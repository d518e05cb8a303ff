//! Errors for people: the cause, the text with its fault underlined, and a way out.

use std::io::{self, IsTerminal, Write};

use mexlab_core::Error;
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

/// One line of the user's text, and the number of lines before it. It is shown whole, whatever is underlined.
#[derive(Default)]
struct Excerpt(String, usize);

impl SourceCode for Excerpt {
    fn read_span(
        &self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        Ok(Box::new(MietteSpanContents::new(self.0.as_bytes(), (0, self.0.len()).into(), self.1, 0, 1)))
    }
}

pub(super) fn show(error: &Error) {
    let mut diagnostic = MietteDiagnostic::new(error.to_string());
    diagnostic.help = error.help().map(str::to_owned);
    let place = error.place().filter(|place| !place.excerpt.is_empty());
    let span = place.map(|place| (place.span.start, place.span.len().max(1)));
    diagnostic.labels = span.map(|span| vec![LabeledSpan::underline(span)]);
    // A space behind the excerpt gives its end a column.
    let source = place.map(|place| Excerpt(format!("{} ", place.excerpt), place.line - 1));
    let report = miette::Report::new(diagnostic).with_source_code(source.unwrap_or_default());
    let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let mut theme = if coloured { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    theme.characters.error = "error:".to_owned();
    // Lines are wrapped for a terminal only, so that a log keeps each message whole.
    let handler = GraphicalReportHandler::new_themed(theme).with_context_lines(0).with_width(80);
    let mut text = String::new();
    if handler.with_wrap_lines(io::stderr().is_terminal()).render_report(&mut text, report.as_ref()).is_err()
    {
        text = format!("error: {error}\n");
    }
    // There is nowhere left to report a failure to write to standard error.
    io::stderr().write_all(text.as_bytes()).ok();
}
