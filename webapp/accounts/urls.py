"""The addresses of the account pages."""

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from webapp.accounts import views

app_name = "accounts"
urlpatterns = [
    path("", views.account, name="account"),
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign_in"),
    path("sign-in/<slug:secret>/", views.sign_in_by_link, name="link"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("password/", views.set_password, name="password"),
    path("tokens/", views.create_token, name="create_token"),
    path("tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
]
