"""How a score is explained, to moderators and to scoring clients."""

from rest_framework import serializers


class Term(serializers.Serializer):
    name = serializers.CharField()
    value = serializers.FloatField()
    contribution = serializers.FloatField()
    says = serializers.CharField()


class Evidence(serializers.Serializer):
    feature = serializers.CharField()
    contribution = serializers.FloatField(help_text="In log-odds. Above 0 counts against the review.")
    terms = Term(many=True)


class Explained(serializers.Serializer):
    flags = serializers.ListField(child=serializers.CharField())
    reasons = serializers.ListField(child=serializers.CharField(), help_text="The strongest signs against the review.")
    evidence = Evidence(many=True)
