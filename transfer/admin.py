"""The admin's page for importing and exporting. It shows every customer's details, so it is for admins alone."""

from collections.abc import Iterable

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header

from transfer import jobs
from transfer.exports import EXPORTS
from transfer.forms import MendForm, UploadForm
from transfer.models import Upload
from transfer.progress import progress_of

RECENT = 10


@admin.register(Upload)
class TransferScreen(admin.ModelAdmin[Upload]):
    def get_urls(self) -> list[URLPattern]:
        staff_view = self.admin_site.admin_view
        return [
            path("", staff_view(self.home), name="transfer_upload_changelist"),
            path("<int:pk>/", staff_view(self.upload), name="transfer_upload"),
            path("export/<slug:name>/", staff_view(self.export), name="transfer_export"),
        ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"view": self.has_module_permission(request)}

    def home(self, request: HttpRequest) -> HttpResponse:
        self._admit(request)
        form = UploadForm(request.POST or None, request.FILES or None)
        if form.is_valid():
            return redirect("admin:transfer_upload", jobs.start_upload(**form.cleaned_data).pk)
        uploads = Upload.objects.defer("result").order_by("-pk")[:RECENT]
        context = {"title": "Import and export", "form": form, "uploads": uploads, "exports": EXPORTS}
        return render(request, "transfer/home.html", self.admin_site.each_context(request) | context)

    def upload(self, request: HttpRequest, pk: int) -> HttpResponseBase:
        self._admit(request)
        upload = get_object_or_404(Upload, pk=pk)
        jobs.fail_if_abandoned(upload=upload)
        if request.GET.get("as") == "text":
            lines = [line for key in ("problems", "notes", "placeholders") for line in upload.result.get(key, [])]
            return _download(["\n".join(lines)], name=f"upload-{pk}.txt", content_type="text/plain")
        form = MendForm(request.POST or None, upload=upload)
        if "confirm" in request.POST:
            jobs.confirm_upload(upload=upload)
        elif "discard" in request.POST:
            jobs.discard_upload(upload=upload)
        elif form.is_valid():
            jobs.preview_again(upload=upload, date_order=form.cleaned_data["date_order"], mapping=form.mapping)
        else:
            context = {
                "title": upload.name,
                "upload": upload,
                "form": form,
                "is_waiting": upload.state in jobs.WAITING,
                "progress": upload.state == Upload.State.RUNNING and progress_of(pk),
            }
            return render(request, "transfer/upload.html", self.admin_site.each_context(request) | context)
        return redirect(request.path)

    def export(self, request: HttpRequest, name: str) -> StreamingHttpResponse:
        self._admit(request)
        if not (export := EXPORTS.get(name)):
            raise Http404
        return _download(export.text(), name=export.file_name, content_type=export.content_type)

    def _admit(self, request: HttpRequest) -> None:
        if not self.has_module_permission(request):
            raise PermissionDenied


def _download(text: Iterable[str], *, name: str, content_type: str) -> StreamingHttpResponse:
    response = StreamingHttpResponse(text, content_type=f"{content_type}; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response
