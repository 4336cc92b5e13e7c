from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication as BaseTokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotator.services.secrets import token_holder


class TokenAuthentication(BaseTokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := token_holder(key):
            return user, None
        raise AuthenticationFailed("This token is unknown or has been revoked.")
