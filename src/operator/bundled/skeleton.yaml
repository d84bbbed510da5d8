apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: <plural>.<group>
spec:
  group: <group>
  scope: Namespaced
  names:
    kind: <Kind>
    plural: <plural>
  versions:
  - name: <version>
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Image, type: string, jsonPath: .spec.image}
    - {name: Phase, type: string, jsonPath: .status.phase}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [image]
            properties:
              image: {type: string}
          status:
            type: object
            properties:
              phase: {type: string}
---
apiVersion: <group>/<version>
kind: <Kind>
metadata:
  name: <singular>-sample
spec:
  image: nginx:1.27
