"""Signing in and out, and the one-time links."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotator.errors import GoldsiftError
from annotator.models import Link
from annotator.services.people import accept_invitation
from annotator.services.secrets import find_link, use_link
from annotator.site.throttle import Throttled, sign_in_attempt


class SignInForm(AuthenticationForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["username"].label = "User name"

    def clean(self) -> dict[str, Any]:
        if self.errors or not self.request:  # A blank field tries no password, so it must not clear the count.
            return self.cleaned_data
        try:
            with sign_in_attempt(self.cleaned_data["username"], self.request.META["REMOTE_ADDR"]):
                return super().clean()
        except Throttled as error:
            raise forms.ValidationError(str(error), code="throttled") from error


class SignInView(LoginView):
    template_name = "frontend/form_page.html"
    authentication_form = SignInForm
    extra_context = {"title": "Sign in"}

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "throttled"):
            response.status_code = 429
        return response


def _new_password(label: str) -> forms.CharField:
    return forms.CharField(label=label, strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"}))


class JoinForm(forms.ModelForm):
    password = _new_password("Password")
    again = _new_password("Password again")

    class Meta:
        model = User
        fields = ["username"]
        labels = {"username": "User name"}
        help_texts = {"username": ""}

    def clean(self) -> None:
        password = self.cleaned_data.get("password")
        if password and password != self.cleaned_data.get("again"):
            self.add_error("again", "The two passwords differ.")
        elif password:
            password_validation.validate_password(password)


@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if not (link := find_link(secret)):
        context = {"title": "This link no longer works", "lead": "It has been used or has expired. Ask for a new one."}
        return render(request, "frontend/form_page.html", context, status=404)
    if link.kind == Link.INVITATION and isinstance(request.user, User):
        return _accept(request, link, request.user)
    form = JoinForm(request.POST if request.method == "POST" else None, instance=link.user)
    form.fields["username"].disabled = link.user is not None
    if form.is_valid():
        try:
            with transaction.atomic():
                use_link(link)
                user = form.instance
                user.set_password(form.cleaned_data["password"])
                user.is_superuser |= link.kind == Link.SETUP
                user.save()
                if link.kind == Link.INVITATION:
                    accept_invitation(link, user)
            auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
        except GoldsiftError as error:
            messages.error(request, str(error))
        return redirect("home")
    titles = {Link.SETUP: "Create the admin", Link.INVITATION: f"Join {link.corpus}", Link.RESET: "Choose a password"}
    return render(request, "frontend/form_page.html", {"title": titles[link.kind], "form": form, "link": link})


def _accept(request: HttpRequest, link: Link, user: User) -> HttpResponse:
    if request.method != "POST":
        lead = f"You are invited as {link.role}, and signed in as {user}. To join as someone else, sign out first."
        return render(
            request, "frontend/form_page.html", {"title": f"Join {link.corpus}", "lead": lead, "form": forms.Form()}
        )
    with suppress(GoldsiftError), transaction.atomic():
        use_link(link)
        accept_invitation(link, user)
    return redirect("home")


urlpatterns = [
    path("sign-in/", SignInView.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(next_page="sign_in"), name="sign_out"),
    path("join/<slug:secret>/", join, name="join"),
]
