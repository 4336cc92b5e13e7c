"""Signing in and out, and the one-time links."""

from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotator.errors import GoldsiftError
from annotator.models import Link
from annotator.services.people import add_member
from annotator.services.secrets import find_link, use_link


class SignInForm(AuthenticationForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["username"].label = "User name"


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
                if link.kind == Link.INVITATION and link.corpus:
                    add_member(corpus=link.corpus, name=user.username, role=link.role)
            auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
        except GoldsiftError as error:
            messages.error(request, str(error))
        return redirect("home")
    titles = {Link.SETUP: "Create the admin", Link.INVITATION: f"Join {link.corpus}", Link.RESET: "Choose a password"}
    return render(request, "frontend/form_page.html", {"title": titles[link.kind], "form": form})


sign_in = LoginView.as_view(
    template_name="frontend/form_page.html", authentication_form=SignInForm, extra_context={"title": "Sign in"}
)

urlpatterns = [
    path("sign-in/", sign_in, name="sign_in"),
    path("sign-out/", LogoutView.as_view(next_page="sign_in"), name="sign_out"),
    path("join/<slug:secret>/", join, name="join"),
]
