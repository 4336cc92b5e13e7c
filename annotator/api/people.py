"""Members, invitations, and the caller's own password and tokens."""

from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import View
from annotator.errors import GoldsiftError
from annotator.models import ApiToken, Link, Membership, Role
from annotator.services.people import change_role, reset_link
from annotator.services.secrets import issue_link, issue_token

LinkAnswer = inline_serializer("Link", {"link": serializers.URLField()})


class RoleSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Role.values)


class MemberSerializer(RoleSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField(source="user.username")


class MembersView(View):
    @extend_schema(summary="The members", responses=MemberSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return Response(
            MemberSerializer(self.corpus().memberships.select_related("user").order_by("id"), many=True).data
        )


class OneMemberView(View):
    def membership(self) -> Membership:
        return get_object_or_404(self.corpus().memberships, id=self.kwargs["member_id"])


class MemberView(OneMemberView):
    @extend_schema(summary="Change a role", request=RoleSerializer, responses={204: None})
    def put(self, request: Request, name: str, member_id: int) -> Response:
        found = self.membership()
        change_role(corpus=found.corpus, by=self.user, member=found.user, role=self.body(RoleSerializer)["role"])
        return Response(status=204)

    @extend_schema(summary="Remove a member; their labels stay", responses={204: None})
    def delete(self, request: Request, name: str, member_id: int) -> Response:
        found = self.membership()
        change_role(corpus=found.corpus, by=self.user, member=found.user, role=None)
        return Response(status=204)


class ResetView(OneMemberView):
    @extend_schema(summary="Issue a link for choosing a new password", request=None, responses={201: LinkAnswer})
    def post(self, request: Request, name: str, member_id: int) -> Response:
        link = reset_link(by=self.user, member=self.membership().user)
        return Response({"link": request.build_absolute_uri(link)}, status=201)


class InvitationsView(View):
    @extend_schema(summary="Issue a single-use invitation", request=RoleSerializer, responses={201: LinkAnswer})
    def post(self, request: Request, name: str) -> Response:
        link = issue_link(Link.INVITATION, corpus=self.corpus(), role=self.body(RoleSerializer)["role"])
        return Response({"link": request.build_absolute_uri(link)}, status=201)

    @extend_schema(summary="Cancel the unused invitations", responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        Link.objects.filter(corpus=self.corpus()).delete()
        return Response(status=204)


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created"]


class TokensView(View):
    @extend_schema(summary="The caller's API tokens", responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(TokenSerializer(self.user.api_tokens.order_by("id"), many=True).data)

    @extend_schema(
        summary="Make a token, which is shown this once",
        request=TokenSerializer,
        responses={201: inline_serializer("Secret", {"token": serializers.CharField()})},
    )
    def post(self, request: Request) -> Response:
        return Response({"token": issue_token(self.user, self.body(TokenSerializer)["name"])}, status=201)


class TokenView(View):
    @extend_schema(summary="Revoke a token", responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        get_object_or_404(self.user.api_tokens, id=token_id).delete()
        return Response(status=204)


class PasswordSerializer(serializers.Serializer):
    old = serializers.CharField(trim_whitespace=False)
    new = serializers.CharField(trim_whitespace=False)


class PasswordView(View):
    @extend_schema(summary="Change the caller's password", request=PasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        given = self.body(PasswordSerializer)
        fields = {"old_password": given["old"], "new_password1": given["new"], "new_password2": given["new"]}
        if not (form := PasswordChangeForm(self.user, fields)).is_valid():
            raise GoldsiftError(" ".join(str(message) for messages in form.errors.values() for message in messages))
        update_session_auth_hash(request, form.save())
        return Response(status=204)


urlpatterns = [
    path("corpora/<corpus:name>/members/", MembersView.as_view()),
    path("corpora/<corpus:name>/members/<int:member_id>/", MemberView.as_view()),
    path("corpora/<corpus:name>/members/<int:member_id>/reset/", ResetView.as_view()),
    path("corpora/<corpus:name>/invitations/", InvitationsView.as_view()),
    path("me/tokens/", TokensView.as_view()),
    path("me/tokens/<int:token_id>/", TokenView.as_view()),
    path("me/password/", PasswordView.as_view()),
]
