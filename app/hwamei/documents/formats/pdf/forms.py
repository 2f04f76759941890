"""Reads what was filled into a PDF form, which is stored apart from the text of its pages."""

import ctypes
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_LISTS = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


class Field(NamedTuple):
    text: str
    box: tuple[float, float, float, float]
    """The left, bottom, right and top, in the page's own coordinates."""


def filled_fields(page: pypdfium2.PdfPage, checked_label: str) -> Iterator[Field]:
    """Yields the form's values, and text that was typed onto the page. A ticked box gives `checked_label`."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            text, box = " ".join(_shown(page, annotation, checked_label).split()), raw.FS_RECTF()
            if text and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN and raw.FPDFAnnot_GetRect(annotation, box):
                (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
                yield Field(text, (left, bottom, right, top))
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _shown(page: pypdfium2.PdfPage, annotation: object, checked_label: str) -> str:
    subtype, form = raw.FPDFAnnot_GetSubtype(annotation), page.formenv
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return ""
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if kind < 0:
        # Merging PDFs often keeps the fields but loses the form that lists them.
        is_text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"FT") in ("Tx", "Ch")
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"V") if is_text else ""
    if kind in _BOXES:
        return checked_label if raw.FPDFAnnot_IsChecked(form, annotation) else ""
    if kind in _LISTS:
        options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        if chosen := [index for index in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, index)]:
            return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, index) for index in chosen)
    elif raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    size_bytes = getter(*arguments, None, 0)
    buffer = (raw.FPDF_WCHAR * (size_bytes // 2 + 1))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
