from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.forms.utils import pretty_name

from transfer import jobs
from transfer.models import Upload

TOO_LARGE = f"The file is larger than {jobs.MOST_BYTES >> 20} MB. Gzip it, split it, or import it by command."


class DatesForm(forms.Form):
    date_order = forms.ChoiceField(
        label="Read 01/02/2024 as",
        required=False,
        choices=[("", "The file's other dates suggest"), ("day-first", "1 February"), ("month-first", "January 2")],
    )


class UploadForm(DatesForm):
    kind = forms.ChoiceField(label="The file holds", choices=Upload.Kind.choices)
    file = forms.FileField(
        max_length=255, help_text=f"CSV, TSV, xlsx or a saved App Store feed, up to {jobs.MOST_BYTES >> 20} MB."
    )
    download_pictures = forms.BooleanField(label="Download the products' pictures", required=False)

    field_order = ["kind", "file"]

    def clean_file(self) -> UploadedFile:
        if self.cleaned_data["file"].size > jobs.MOST_BYTES:
            raise forms.ValidationError(TOO_LARGE)
        return self.cleaned_data["file"]


class MendForm(DatesForm):
    """The choices that can make a file readable: its dates' order and, if no layout fits, what its columns hold."""

    def __init__(self, data: Any = None, *, upload: Upload) -> None:
        guessed = {title.casefold().replace(" ", "_"): title for title in upload.header}
        super().__init__(data, initial={"date_order": upload.date_order, **(upload.mapping or guessed)})
        choices = [("", "Not in the file"), *((title, title) for title in upload.header if title)]
        for name in upload.columns:
            self.fields[name] = forms.ChoiceField(
                label=pretty_name(name).replace("sku", "SKU").replace("Sku", "SKU"), choices=choices, required=False
            )

    @property
    def mapping(self) -> dict[str, str]:
        return {name: title for name, title in self.cleaned_data.items() if title and name != "date_order"}
