"""A corpus's members, and a person's own account."""

from typing import cast

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotator.errors import GoldsiftError
from annotator.models import Link, Role
from annotator.services.people import change_role, reset_link
from annotator.services.secrets import issue_link, issue_token
from frontend.pages import Page, corpus_page
from frontend.span_forms import read_number


@never_cache
@corpus_page(Role.ADMIN, "people")
def people(page: Page) -> HttpResponse:
    corpus, form, issued = page.corpus, page.request.POST, {}
    invitations = Link.objects.filter(corpus=corpus, expires__gt=timezone.now())
    if "cancel" in form:
        invitations.delete()
        return page.done("The unused invitations were cancelled.")
    if "invite" in form:
        role = _role(page)
        issued = {"link": issue_link(Link.INVITATION, corpus=corpus, role=role), "purpose": f"Invitation as {role}"}
    elif page.posted:
        member = get_object_or_404(corpus.memberships, id=read_number(form.get("member"))).user
        if "reset" not in form:
            change_role(corpus=corpus, by=page.user, member=member, role=None if "remove" in form else _role(page))
            return page.done(
                f"{member} was removed. Their labels stay." if "remove" in form else f"{member} is now {_role(page)}."
            )
        issued = {"link": reset_link(by=page.user, member=member), "purpose": f"Password link for {member}"}
    if issued:
        issued["link"] = page.request.build_absolute_uri(issued["link"])
    members = corpus.memberships.select_related("user").order_by("user__username")
    return page.render("people", members=members, roles=Role.values, unused=invitations.count(), issued=issued)


def _role(page: Page) -> str:
    if (role := page.request.POST.get("role", "")) not in Role.values:
        raise GoldsiftError(f"Choose a role: {', '.join(Role.values)}.")
    return role


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    user, given, secret = cast(User, request.user), request.POST, None
    form = PasswordChangeForm(user, given if "old_password" in given else None)
    form.fields["new_password1"].help_text = "At least 8 characters, and not a common password."
    form.fields["new_password2"].help_text = ""
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password was changed.")
        return redirect("account")
    for token in user.api_tokens.all():
        if given.get("revoke") == str(token.id):
            token.delete()
            messages.success(request, f"The token “{token.name}” was revoked.")
            return redirect("account")
    if name := given.get("token", "").strip()[:100]:
        secret = issue_token(user, name)
    return render(
        request, "frontend/account.html", {"form": form, "secret": secret, "tokens": user.api_tokens.order_by("id")}
    )


urlpatterns = [path("c/<corpus:name>/people/", people, name="people"), path("account/", account, name="account")]
