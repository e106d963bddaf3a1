# See docs/deployment.md. Postgres, Redis, an S3 bucket, KEDA and the Secret `postroom` must be there first.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: postroom
resources: [workers.yaml, scalers.yaml, serving.yaml, sources.yaml, clamd.yaml, network.yaml]
images:
  - {name: postroom, newName: registry.example/postroom, newTag: "1"}
# Its name carries a hash, so a change of settings restarts the pods.
configMapGenerator:
  - {name: postroom-settings, files: [postroom.toml]}
patches:
  - path: pod.yaml
    target: {kind: Deployment, labelSelector: app.kubernetes.io/name=postroom}
