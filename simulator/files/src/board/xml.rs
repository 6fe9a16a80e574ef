//! Reads and writes boards in the XML format of the course's Java simulator.
//!
//! The simulator saves a board with Java's `XMLEncoder`. Each species is an `<object>`, which has a
//! `<void property="…">` element for each field that differs from its default:
//!
//! ```xml
//! <java version="1.6.0" class="java.beans.XMLDecoder">
//!  <object class="isnork.sim.SeaLifePrototype">
//!   <void property="happiness"><int>50</int></void>
//!   <void property="name"><string>Reef shark</string></void>
//!  </object>
//! </java>
//! ```
//!
//! Java writes an object or a string in full only once, with an `id` attribute. A later use of the
//! same object is an empty element with an `idref` attribute.

use std::collections::HashMap;

use creatures::Board;
use isnork_text::document::{Word, find_key};
use isnork_text::{excerpt, hint};
use quick_xml::escape::{partial_escape, resolve_xml_entity};
use quick_xml::events::{BytesStart, Event};

use super::collector::{Collector, FIELDS, Fields};
use crate::Error;

const CLASS: &str = "isnork.sim.SeaLifePrototype";
/// The simulator's properties that matter here, in the order of [`FIELDS`].
const PROPERTIES: [&str; 6] = [
    "name",
    "happiness",
    "dangerous",
    "speed",
    "minCount",
    "maxCount",
];
const MAX_DEPTH: usize = 32;
const MAX_TAG_BYTES: usize = 4096;

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), Error> {
    let mut xml = Elements::new(text);
    let root = xml.child()?.filter(|root| root.name().0 == "java");
    root.ok_or_else(|| xml.error("this is not the simulator's XML, which starts with <java>"))?;
    let mut earlier = HashMap::<_, Fields>::new();
    while let Some(object) = xml.child()? {
        let class = xml.attribute(&object, "class")?;
        let mut fields = match xml.referent(&object, &earlier)? {
            Some(fields) => xml.skip().map(|()| fields.on_line(xml.line))?,
            None if object.name().0 == "object" && class.ends_with("SeaLifePrototype") => {
                species(&mut xml)?
            }
            None => {
                let problem = format!("expected a species here: <object class=\"{CLASS}\">");
                return Err(xml.error(&problem));
            }
        };
        earlier.insert(xml.attribute(&object, "id")?, fields.clone());
        fields.set_default("name", &format!("Species {}", collector.len() + 1));
        collector.add(&fields)?;
    }
    match xml.child()? {
        Some(_) => Err(xml.error("there is more after </java>; move it inside, or remove it")),
        None => Ok(()),
    }
}

fn species(xml: &mut Elements) -> Result<Fields, Error> {
    let mut fields = Fields::new(xml.line);
    while let Some(void) = xml.child()? {
        let property = xml.attribute(&void, "property")?;
        if property.is_empty() {
            return Err(xml.error("expected a field here: <void property=\"…\">"));
        }
        let Some(key) = key_of(&property).map_err(|problem| xml.error(&problem))? else {
            xml.skip()?;
            continue;
        };
        let one_value = format!("`{property}` needs one value, such as <int>3</int>");
        let value = xml.child()?.ok_or_else(|| xml.error(&one_value))?;
        let mut word = Word::new(xml.line, &xml.value(&value)?);
        if xml.child()?.is_some() {
            return Err(xml.error(&one_value));
        } else if key == "moves" {
            word.text = (word.real("speed")? > 0.0).to_string();
        } else if key == "name" && word.text.is_empty() {
            continue;
        }
        fields.set(key, word)?;
    }
    for key in ["happiness", "min_count", "max_count"] {
        fields.set_default(key, "0");
    }
    Ok(fields)
}

/// Other properties are ignored, but a near miss would leave a field at 0 in silence.
fn key_of(property: &str) -> Result<Option<&'static str>, String> {
    if let Some(known) = find_key(property, &PROPERTIES) {
        return Ok(PROPERTIES
            .into_iter()
            .zip(FIELDS.iter().copied())
            .find(|(name, _)| *name == known)
            .map(|(_, key)| key));
    }
    let given = excerpt(property);
    let is_near = |known: &&str| strsim::osa_distance(&given, known) <= known.len() / 4;
    if PROPERTIES.iter().any(is_near) {
        let hint = hint(&given, "properties", PROPERTIES);
        return Err(format!("there is no property `{given}`; {hint}"));
    }
    Ok(None)
}

/// Walks the elements in one pass, without building a tree.
struct Elements<'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    text: &'a [u8],
    /// The byte offset at which the latest event starts.
    offset: usize,
    line: usize,
    /// The values that have an `id`.
    values: HashMap<String, String>,
    depth: usize,
}

impl<'a> Elements<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self {
            reader,
            text: text.as_bytes(),
            offset: 0,
            values: HashMap::new(),
            line: 1,
            depth: 0,
        }
    }

    fn error(&self, problem: &str) -> Error {
        Error::at(self.line, problem)
    }

    fn damaged(&self, cause: impl ToString) -> Error {
        self.error(&format!(
            "the XML is damaged or cut off ({}); mend this line",
            excerpt(&cause.to_string())
        ))
    }

    fn event(&mut self) -> Result<Event<'a>, Error> {
        // The end of the text is on its last line.
        let offset = (self.reader.buffer_position() as usize).min(self.text.len() - 1);
        let passed = &self.text[std::mem::replace(&mut self.offset, offset)..offset];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        let event = self
            .reader
            .read_event()
            .map_err(|cause| self.damaged(cause))?;
        match &event {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                return Err(self.error("elements are nested too deeply; remove the extra ones"));
            }
            Event::Start(tag) if tag.len() > MAX_TAG_BYTES => {
                return Err(self.damaged("a tag is too long"));
            }
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth -= 1,
            Event::Eof if self.depth > 0 => {
                return Err(self.error("the file is cut off; it should end with </java>"));
            }
            Event::DocType(_) => return Err(self.error("a board has no DOCTYPE; remove it")),
            _ => {}
        }
        Ok(event)
    }

    /// Enters the open element's next child. At the element's end, leaves it.
    fn child(&mut self) -> Result<Option<BytesStart<'a>>, Error> {
        loop {
            match self.event()? {
                Event::Start(tag) => return Ok(Some(tag)),
                Event::End(_) | Event::Eof => return Ok(None),
                Event::Text(text) if !text.trim().is_empty() => {
                    let blank = text.len() - text.trim_start().len();
                    self.line += text[..blank].matches('\n').count();
                    return Err(
                        self.damaged(format!("`{}` stands outside a value's tags", text.trim()))
                    );
                }
                _ => {}
            }
        }
    }

    /// What the tag's `idref` names, if it has one. Java writes an object in full only once.
    fn referent<T: Clone>(
        &self,
        tag: &BytesStart,
        by_id: &HashMap<String, T>,
    ) -> Result<Option<T>, Error> {
        let id = self.attribute(tag, "idref")?;
        if id.is_empty() {
            return Ok(None);
        }
        let problem = format!(
            "nothing above has the id `{}`; write it out here",
            excerpt(&id)
        );
        let referent = by_id.get(&id).ok_or_else(|| self.error(&problem))?;
        Ok(Some(referent.clone()))
    }

    /// Leaves the element that `tag` opened, and returns the text that it has or refers to.
    fn value(&mut self, tag: &BytesStart) -> Result<String, Error> {
        let referent = self.referent(tag, &self.values)?;
        let text = referent.unwrap_or(self.text()?);
        self.values.insert(self.attribute(tag, "id")?, text.clone());
        Ok(text)
    }

    /// Leaves the open element, and returns its text.
    fn text(&mut self) -> Result<String, Error> {
        let mut text = String::new();
        loop {
            match self.event()? {
                Event::Text(part) => text += &part,
                Event::CData(part) => text += &part,
                Event::GeneralRef(name) => {
                    match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                        (Ok(Some(letter)), _) => text.push(letter),
                        (_, Some(letter)) => text += letter,
                        _ => return Err(self.damaged(format!("&{}; is unknown", &*name))),
                    }
                }
                Event::Start(_) => {
                    return Err(self.error("a value holds plain text; write < as &lt;"));
                }
                Event::End(_) => return Ok(text),
                _ => {}
            }
        }
    }

    /// Leaves the open element unread.
    fn skip(&mut self) -> Result<(), Error> {
        let depth = self.depth;
        while self.depth >= depth {
            match self.event()? {
                // A name may refer to the text of a property that is ignored.
                Event::Start(tag)
                    if tag.name().0 == "string" && !self.attribute(&tag, "id")?.is_empty() =>
                {
                    _ = self.value(&tag)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns the value of the tag's attribute `name`, or an empty string if the tag lacks it.
    fn attribute(&self, tag: &BytesStart, name: &str) -> Result<String, Error> {
        let attribute = tag
            .try_get_attribute(name)
            .map_err(|cause| self.damaged(cause))?;
        Ok(attribute
            .map(|attribute| attribute.value.into_owned())
            .unwrap_or_default())
    }
}

pub(super) fn write(board: &Board) -> String {
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    text += "<java version=\"1.6.0\" class=\"java.beans.XMLDecoder\">\n";
    for species in board.species() {
        text += &format!(" <object class=\"{CLASS}\">\n");
        for (property, kind, value) in [
            ("dangerous", "boolean", species.dangerous.to_string()),
            ("happiness", "int", species.happiness.to_string()),
            ("maxCount", "int", species.max_count.to_string()),
            ("minCount", "int", species.min_count.to_string()),
            (
                "name",
                "string",
                partial_escape(&*species.name).into_owned(),
            ),
            ("speed", "int", u8::from(species.moves).to_string()),
        ] {
            text += &format!(
                "  <void property=\"{property}\">\n   <{kind}>{value}</{kind}>\n  </void>\n"
            );
        }
        text += " </object>\n";
    }
    text + "</java>\n"
}
