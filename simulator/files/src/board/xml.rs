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

use super::collector::{Collector, Fields};
use crate::Error;

/// The Java class that represents a species in the course's simulator and in its XML board files.
const SPECIES_CLASS: &str = "isnork.sim.SeaLifePrototype";

/// The name of each Java property that we read, with our key for the same field.
const PROPERTIES: [(&str, &str); 6] = [
    ("name", "name"),
    ("happiness", "happiness"),
    ("dangerous", "dangerous"),
    ("speed", "moves"),
    ("minCount", "min_count"),
    ("maxCount", "max_count"),
];

/// How deeply elements may be nested.
const MAX_DEPTH: usize = 32;

/// The longest start tag that is accepted, in bytes and including its attributes.
const MAX_TAG_BYTES: usize = 4096;

/// Reads a board in XML, and adds its species to `collector`.
pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), Error> {
    let mut xml = Cursor::new(text);
    let root = xml.next_child()?;
    if !root.is_some_and(|root| has_name(&root, "java")) {
        return Err(xml.error("this is not the simulator's XML, which starts with <java>"));
    }

    let mut species_by_id: HashMap<String, Fields> = HashMap::new();
    while let Some(object) = xml.next_child()? {
        let class = xml.attribute(&object, "class")?;
        let mut fields = if let Some(fields) = xml.resolve_idref(&object, &species_by_id)? {
            xml.skip_element()?;
            fields.on_line(xml.line)
        } else if has_name(&object, "object") && class.ends_with("SeaLifePrototype") {
            read_fields(&mut xml)?
        } else {
            let message = format!("expected a species here: <object class=\"{SPECIES_CLASS}\">");
            return Err(xml.error(&message));
        };
        species_by_id.insert(xml.attribute(&object, "id")?, fields.clone());

        let default_name = format!("Species {}", collector.species_count() + 1);
        fields.set_default("name", &default_name);
        collector.add(&fields)?;
    }

    if xml.next_child()?.is_some() {
        return Err(xml.error("there is more after </java>; move it inside, or remove it"));
    }
    Ok(())
}

/// Reads the properties of the species whose `<object>` the cursor has just entered.
fn read_fields(xml: &mut Cursor) -> Result<Fields, Error> {
    let mut fields = Fields::new(xml.line);
    while let Some(element) = xml.next_child()? {
        let property = xml.attribute(&element, "property")?;
        if property.is_empty() {
            return Err(xml.error("expected a field here: <void property=\"…\">"));
        }
        let Some(key) = key_of_property(&property).map_err(|message| xml.error(&message))? else {
            xml.skip_element()?;
            continue;
        };

        let mut word = read_only_value(xml, &property)?;
        if key == "moves" {
            // The simulator stores a speed, and any speed above 0 means that the species moves.
            let moves = word.real("speed")? > 0.0;
            word.text = moves.to_string();
        }
        // A species with an empty name gets a default name, as if the property were missing.
        let is_empty_name = key == "name" && word.text.is_empty();
        if !is_empty_name {
            fields.set(key, word)?;
        }
    }

    // Java leaves out a number that is 0.
    for key in ["happiness", "min_count", "max_count"] {
        fields.set_default(key, "0");
    }
    Ok(fields)
}

/// Reads the single value, such as `<int>3</int>`, in the property that the cursor has just entered.
fn read_only_value(xml: &mut Cursor, property: &str) -> Result<Word, Error> {
    let needs_one_value = || format!("`{property}` needs one value, such as <int>3</int>");

    let Some(element) = xml.next_child()? else {
        return Err(xml.error(&needs_one_value()));
    };
    let line = xml.line;
    let text = xml.read_value(&element)?;
    if xml.next_child()?.is_some() {
        return Err(xml.error(&needs_one_value()));
    }
    Ok(Word::new(line, &text))
}

/// Returns our key for a Java property, or `None` for a property that we ignore, such as a colour.
///
/// A probable misspelling of a known property is an error. To ignore it would silently leave the
/// field at its default.
fn key_of_property(property: &str) -> Result<Option<&'static str>, String> {
    for (java_name, key) in PROPERTIES {
        if find_key(property, &[java_name]).is_some() {
            return Ok(Some(key));
        }
    }

    let given = excerpt(property);
    let java_names = PROPERTIES.map(|(java_name, _)| java_name);
    // A name counts as misspelt if it has at most one edit for every four letters.
    let is_similar = |known: &&str| strsim::osa_distance(&given, known) <= known.len() / 4;
    if java_names.iter().any(is_similar) {
        let hint = hint(&given, "properties", java_names);
        return Err(format!("there is no property `{given}`; {hint}"));
    }
    Ok(None)
}

fn has_name(tag: &BytesStart, name: &str) -> bool {
    tag.name().0 == name
}

/// A position in an XML document. It moves through the elements in one pass, without building a
/// tree, and counts lines for error messages.
///
/// The *current element* is the innermost element that the cursor has entered and not yet left.
struct Cursor<'a> {
    reader: quick_xml::Reader<&'a [u8]>,
    text: &'a [u8],
    /// The byte offset at which the XML parser's latest event, such as a tag or some text, starts.
    offset: usize,
    /// The line on which the XML parser's latest event starts, counted from 1.
    line: usize,
    /// The text of each value element that has been read, keyed by its `id` attribute. A later
    /// element can reuse the text through an `idref` attribute.
    values_by_id: HashMap<String, String>,
    /// The number of elements that have been entered and not yet left.
    depth: usize,
}

impl<'a> Cursor<'a> {
    /// Creates a cursor at the start of `text`, which must not be empty.
    fn new(text: &'a str) -> Self {
        let mut reader = quick_xml::Reader::from_str(text);
        // An element such as `<void/>` then gives a start and an end event, like any other element.
        reader.config_mut().expand_empty_elements = true;
        Self {
            reader,
            text: text.as_bytes(),
            offset: 0,
            line: 1,
            values_by_id: HashMap::new(),
            depth: 0,
        }
    }

    /// Returns an error on the current line.
    fn error(&self, message: &str) -> Error {
        Error::at(self.line, message)
    }

    /// Returns the error for XML that is not well formed.
    fn malformed(&self, cause: impl ToString) -> Error {
        let cause = excerpt(&cause.to_string());
        self.error(&format!(
            "the XML is damaged or cut off ({cause}); mend this line"
        ))
    }

    /// Reads the XML parser's next event, such as a tag or some text, and updates `line` and
    /// `depth`. Returns an error for malformed XML, a DOCTYPE, or a tag that is too long or too
    /// deeply nested.
    fn next_event(&mut self) -> Result<Event<'a>, Error> {
        // The offset stops short of a final line end, so that the end of the file counts as being
        // on the last line.
        let offset = (self.reader.buffer_position() as usize).min(self.text.len() - 1);
        let passed = &self.text[self.offset..offset];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.offset = offset;

        let event = self
            .reader
            .read_event()
            .map_err(|cause| self.malformed(cause))?;
        match &event {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                return Err(self.error("elements are nested too deeply; remove the extra ones"));
            }
            Event::Start(tag) if tag.len() > MAX_TAG_BYTES => {
                return Err(self.malformed("a tag is too long"));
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

    /// Enters the next child of the current element, and returns the child's start tag. If there
    /// are no more children, it leaves the current element and returns `None`.
    fn next_child(&mut self) -> Result<Option<BytesStart<'a>>, Error> {
        loop {
            match self.next_event()? {
                Event::Start(tag) => return Ok(Some(tag)),
                Event::End(_) | Event::Eof => return Ok(None),
                Event::Text(text) if !text.trim().is_empty() => {
                    // The error should point at the stray text, and not at the blank lines above.
                    let indent = text.len() - text.trim_start().len();
                    self.line += text[..indent].matches('\n').count();
                    let cause = format!("`{}` stands outside a value's tags", text.trim());
                    return Err(self.malformed(cause));
                }
                _ => {}
            }
        }
    }

    /// Looks up the tag's `idref` attribute in `by_id`. Returns `None` if the tag has no `idref`.
    fn resolve_idref<T: Clone>(
        &self,
        tag: &BytesStart,
        by_id: &HashMap<String, T>,
    ) -> Result<Option<T>, Error> {
        let id = self.attribute(tag, "idref")?;
        if id.is_empty() {
            return Ok(None);
        }
        let Some(target) = by_id.get(&id) else {
            let id = excerpt(&id);
            let message = format!("nothing above has the id `{id}`; write it out here");
            return Err(self.error(&message));
        };
        Ok(Some(target.clone()))
    }

    /// Reads to the end of the current element, whose start tag is `tag`, and returns its value.
    /// The value is the element's own text, or the earlier text to which its `idref` refers.
    fn read_value(&mut self, tag: &BytesStart) -> Result<String, Error> {
        let earlier_text = self.resolve_idref(tag, &self.values_by_id)?;
        let own_text = self.read_text()?;
        let text = earlier_text.unwrap_or(own_text);

        let id = self.attribute(tag, "id")?;
        self.values_by_id.insert(id, text.clone());
        Ok(text)
    }

    /// Reads to the end of the current element, and returns its text with entities expanded.
    fn read_text(&mut self) -> Result<String, Error> {
        let mut text = String::new();
        loop {
            match self.next_event()? {
                Event::Text(part) => text += &part,
                Event::CData(part) => text += &part,
                Event::GeneralRef(entity) => {
                    if let Ok(Some(character)) = entity.resolve_char_ref() {
                        text.push(character);
                    } else if let Some(expansion) = resolve_xml_entity(&entity) {
                        text += expansion;
                    } else {
                        return Err(self.malformed(format!("&{}; is unknown", &*entity)));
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

    /// Skips to the end of the current element.
    ///
    /// The text of a skipped `<string>` that has an `id` is still stored, because a later species'
    /// name may refer to it with an `idref`.
    fn skip_element(&mut self) -> Result<(), Error> {
        let depth = self.depth;
        while self.depth >= depth {
            if let Event::Start(tag) = self.next_event()?
                && has_name(&tag, "string")
                && !self.attribute(&tag, "id")?.is_empty()
            {
                self.read_value(&tag)?;
            }
        }
        Ok(())
    }

    /// Returns the value of the tag's attribute `name`, or an empty string if the tag lacks it.
    fn attribute(&self, tag: &BytesStart, name: &str) -> Result<String, Error> {
        match tag.try_get_attribute(name) {
            Ok(Some(attribute)) => Ok(attribute.value.into_owned()),
            Ok(None) => Ok(String::new()),
            Err(cause) => Err(self.malformed(cause)),
        }
    }
}

/// Returns the text of an XML file that holds `board`, which the course's simulator can open.
pub(super) fn write(board: &Board) -> String {
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    text += "<java version=\"1.6.0\" class=\"java.beans.XMLDecoder\">\n";
    for species in board.species() {
        text += &format!(" <object class=\"{SPECIES_CLASS}\">\n");
        text += &property_element("dangerous", "boolean", species.dangerous);
        text += &property_element("happiness", "int", species.happiness);
        text += &property_element("maxCount", "int", species.max_count);
        text += &property_element("minCount", "int", species.min_count);
        text += &property_element("name", "string", partial_escape(&*species.name));
        text += &property_element("speed", "int", u8::from(species.moves));
        text += " </object>\n";
    }
    text + "</java>\n"
}

/// Returns the XML lines for one property of a species. `value` must already be escaped.
fn property_element(name: &str, java_type: &str, value: impl std::fmt::Display) -> String {
    format!("  <void property=\"{name}\">\n   <{java_type}>{value}</{java_type}>\n  </void>\n")
}
