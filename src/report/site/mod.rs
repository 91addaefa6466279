//! All that we know as files that need no script: a page for each entry, a sitemap, and a feed.

mod example;
mod feed;
mod html;
mod pages;
mod releases;

use super::layout::writer::Writer;
use super::mask::secrets::Secrets;
use super::pen::Pen;
use crate::causes::RULES;
use crate::knowledge::Knowledge;
use crate::knowledge::format::Record;
use html::Page;
use pages::Pages;

/// Each with its path. Only the sitemap uses `address`, so the pages work from anywhere.
pub fn files(knowledge: &Knowledge, address: &str) -> Vec<(String, String)> {
    let secrets = Secrets::default();
    let pen = Pen::new(&secrets, None);
    let (writer, examples) = (
        Pages {
            knowledge,
            out: Writer::new(&pen),
        },
        example::all(),
    );

    let mut causes: Vec<Page> = RULES
        .iter()
        .map(|rule| writer.of_rule(rule, &examples[rule.id]))
        .collect();
    causes.extend(
        knowledge
            .mistakes()
            .iter()
            .map(|it| writer.of_mistake(it, &examples[&it.id])),
    );
    let mut components = Vec::new();
    for component in knowledge.components() {
        let records: Vec<&Record> = knowledge.records_of(&component.name).collect();
        if !records.is_empty() {
            components.push(writer.of_component(component, &records));
        }
    }
    let mut pages = vec![writer.index(&components, &causes)];
    pages.extend(components.into_iter().chain(causes));
    pages.extend(
        knowledge
            .records()
            .map(|it| writer.of_record(it, examples.get(&it.id))),
    );

    let mut files = vec![
        ("sitemap.xml".to_owned(), sitemap(&pages, address)),
        ("advisories.json".to_owned(), feed::advisories(knowledge)),
        ("renovate.json".to_owned(), feed::renovate_preset(knowledge)),
        (
            "known/style.css".to_owned(),
            include_str!("../../../static/style.css").to_owned(),
        ),
    ];
    files.extend(pages.iter().map(|page| {
        (
            format!("{}index.html", page.folder),
            page.render(knowledge.date()),
        )
    }));
    files
}

fn sitemap(pages: &[Page], address: &str) -> String {
    let folders = std::iter::once("").chain(pages.iter().map(|page| page.folder.as_str()));
    let urls: String = folders
        .map(|folder| format!("<url><loc>{}{folder}</loc></url>\n", html::escaped(address)))
        .collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{urls}</urlset>\n"
    )
}
