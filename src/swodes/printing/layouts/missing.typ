// Lists the given letters that no font has: each measures the same as the box drawn for a non-character.
#set text(font: "Libertinus Serif", top-edge: "bounds", bottom-edge: "bounds")
#context {
  let empty = measure("\u{10fffd}")
  [#metadata(json(bytes(sys.inputs.data)).filter(letter => measure(letter) == empty)) <missing>]
}
